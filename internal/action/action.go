// Package action is the one table of all that a client can ask of the board and its game. The socket serves all of it,
// and the page what is not marked SocketOnly, as POST /api/NAME.
//
// Each file declares the actions of one feature. The declaration puts an action in the table, gives commands a typed
// way to call it, and gives the page's scripts its types. An action returns its error as it is: each edge puts that in
// its own words.
package action

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"

	"lodestone/internal/chess/rules"
	"lodestone/internal/game"
	"lodestone/internal/game/announce"
	"lodestone/internal/game/lichess"
	"lodestone/internal/game/modes/gui"
	"lodestone/internal/machine/config"
)

// Host is what actions act on.
type Host struct {
	Home      string
	Config    *config.Config
	Games     *game.Manager
	Lichess   *lichess.Bridge
	Announcer *announce.Announcer // nil unless the board is served
	Halt      func() error        // returns an error if a magnet may still be on
	State     func() any          // returns what the page is sent
}

// Call is one request. Its context ends when the caller gives up.
type Call struct {
	context.Context
	*Host
	Client *Client // nil for the page
}

// session is nil for the page.
func (c Call) session() *game.Session {
	if c.Client == nil {
		return nil
	}
	return c.Client.Session
}

// Client is one connection to the socket.
type Client struct {
	*gui.Client
	Note func(text string) // sends a line ahead of the answer

	followed *rules.Game // by the last Follow
}

// Flags say who may ask for an action, and with how much.
type Flags uint8

// The flags.
const (
	SocketOnly   Flags = 1 << iota // so Call.Client is never nil
	ThisComputer                   // its body is a secret, and the page is served in plain HTTP
	LargeBody                      // it may hold a file
)

// Action is a row of the table.
type Action struct {
	Flags       Flags
	Body, Reply reflect.Type
	// Run reads the body as JSON. The reply is nil if the action has none.
	Run func(c Call, body io.Reader) (reply any, err error)
}

// Table holds every action by its name.
var Table = map[string]Action{}

// ErrBadBody marks a body that is not of the action's type.
var ErrBadBody = errors.New("the body must be a small JSON object")

// None is the body or the reply of an action that has none.
type None struct{}

// Caller is a connection to the service.
type Caller interface {
	Call(ctx context.Context, name string, body, reply any) error
}

// Query is an action with a body and a reply.
type Query[Body, Reply any] struct{ Name string }

// Command is an action with no reply.
type Command[Body any] Query[Body, None]

// Button is an action with neither.
type Button Query[None, None]

// Ask runs the action in the service.
func (q Query[Body, Reply]) Ask(ctx context.Context, c Caller, body Body) (reply Reply, err error) {
	err = c.Call(ctx, q.Name, body, &reply)
	return reply, err
}

// Do runs the action in the service.
func (a Command[Body]) Do(ctx context.Context, c Caller, body Body) error {
	return c.Call(ctx, a.Name, body, nil)
}

// Do runs the action in the service.
func (b Button) Do(ctx context.Context, c Caller) error { return c.Call(ctx, b.Name, None{}, nil) }

func query[Body, Reply any](name string, flags Flags, do func(Call, Body) (Reply, error)) Query[Body, Reply] {
	if _, taken := Table[name]; taken {
		panic("two actions are named " + name)
	}
	Table[name] = Action{flags, reflect.TypeFor[Body](), reflect.TypeFor[Reply](), func(c Call, text io.Reader) (any, error) {
		var body Body
		if err := json.NewDecoder(text).Decode(&body); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrBadBody, err)
		}
		reply, err := do(c, body)
		if _, none := any(reply).(None); none || err != nil {
			return nil, err
		}
		return reply, nil
	}}
	return Query[Body, Reply]{name}
}

func command[Body any](name string, flags Flags, do func(Call, Body) error) Command[Body] {
	return Command[Body](query(name, flags, func(c Call, body Body) (None, error) { return None{}, do(c, body) }))
}

func button(name string, flags Flags, do func(Call) error) Button {
	return Button(command(name, flags, func(c Call, _ None) error { return do(c) }))
}
