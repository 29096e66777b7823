// Package watch follows other people's games on Lichess. It keeps only the latest position of each, so a gantry that
// falls behind skips ahead.
package watch

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"lodestone/internal/chess/pgn"
	"lodestone/internal/chess/rules"
	"lodestone/internal/game/lichess/api"
	"lodestone/internal/game/lichess/latest"
	"lodestone/internal/game/lichess/online"
)

const maxBoards = 256

// Board is a watched game. Arrays are indexed by physical.Colour.
type Board struct {
	ID       string
	Players  [2]api.Player
	Game     *rules.Game // as far back as the moves are known
	Clock    online.Clock
	Result   string // as PGN has it. TV never gives one
	Finished bool   // a broadcast has given its result. Any other game is finished when its stream ends
}

// Snapshot is what a watcher has seen.
type Snapshot struct {
	Link   api.Link
	Boards []Board // in a broadcast's order. A channel or a game has one, once a position has come
}

// Find returns the first board with a player whose name holds a text, in either case.
func (s Snapshot) Find(name string) (Board, bool) {
	for _, b := range s.Boards {
		if strings.Contains(strings.ToLower(b.Players[0].Name+"\n"+b.Players[1].Name), strings.ToLower(name)) {
			return b, true
		}
	}
	return Board{}, false
}

// Watcher follows one stream. It runs until its link has ended, its context ends or it is closed.
type Watcher struct {
	state latest.Value[Snapshot]
	stop  context.CancelFunc
}

// TV follows one of api.Channels, from game to game.
func TV(ctx context.Context, client *api.Client, channel string) *Watcher {
	return start(ctx, func(ctx context.Context, w *Watcher) error {
		var board Board
		return client.StreamTV(ctx, channel, func(f api.Frame) { w.showFrame(&board, f) })
	})
}

// Game follows one game to its end.
func Game(ctx context.Context, client *api.Client, id string) *Watcher {
	return start(ctx, func(ctx context.Context, w *Watcher) error {
		var board Board
		return client.StreamPublicGame(ctx, id, func(f api.Frame) { w.showFrame(&board, f) })
	})
}

// Broadcast follows every game of a broadcast's round.
func Broadcast(ctx context.Context, client *api.Client, round string) *Watcher {
	return start(ctx, func(ctx context.Context, w *Watcher) error {
		opened := func() { w.setLink(api.Link{State: api.Connected}) }
		err := client.StreamBroadcast(ctx, round, opened, w.showPGN)
		s, _ := w.state.Get()
		if errors.Is(err, api.ErrClosed) && len(s.Boards) > 0 && !slices.ContainsFunc(s.Boards, func(b Board) bool { return !b.Finished }) {
			return api.ErrFinished
		}
		return err
	})
}

func start(ctx context.Context, connect func(context.Context, *Watcher) error) *Watcher {
	w := &Watcher{}
	ctx, w.stop = context.WithCancel(ctx)
	stream := api.Redialer{MinWait: time.Second, MaxWait: time.Minute, Report: w.setLink}
	go stream.Run(ctx, func(ctx context.Context) error { return connect(ctx, w) })
	return w
}

// Snapshot returns the latest, and a channel that is closed when it may have changed.
func (w *Watcher) Snapshot() (Snapshot, <-chan struct{}) { return w.state.Get() }

// Close stops watching.
func (w *Watcher) Close() { w.stop() }

func (w *Watcher) setLink(link api.Link) { w.state.Update(func(s *Snapshot) { s.Link = link }) }

func (w *Watcher) showFrame(b *Board, f api.Frame) {
	if f.ID != "" {
		if f.ID != b.ID {
			*b = Board{ID: f.ID}
		}
		b.Players, b.Result = f.Players, cmp.Or(f.Outcome.Result, "*")
	}
	if f.Position != nil {
		b.Game = follow(b.Game, f)
	}
	if f.Timed && b.Game != nil {
		b.setClock(f.TimeLeft)
	}
	w.state.Update(func(s *Snapshot) {
		s.Link = api.Link{State: api.Connected}
		if b.Game != nil {
			s.Boards = []Board{*b}
		}
	})
}

// follow adds a frame's move to the game if it fits, and otherwise starts again from the frame's position.
func follow(game *rules.Game, f api.Frame) *rules.Game {
	fits := func(g *rules.Game) bool {
		p := g.Position()
		return p.Placement() == f.Position.Placement() && (!f.Numbered || p.FullMoves() == f.Position.FullMoves())
	}
	if game != nil && fits(game) {
		return game
	}
	if move, err := rules.ParseUCI(f.LastMove); err == nil && game != nil {
		if next, err := game.Play(move); err == nil && fits(next) {
			return next
		}
	}
	return rules.NewGame(*f.Position)
}

func (b *Board) setClock(left [2]time.Duration) {
	begun := b.Game.Position().FullMoves() > 1 || b.Game.At(0).Position() != rules.Start()
	b.Clock = online.Clock{Timed: true, Left: left, At: time.Now(), Running: begun, Turn: b.Game.Position().Turn()}
}

var clockComment = regexp.MustCompile(`\[%clk (\d+):(\d+):([\d.]+)\]`)

// lastClocks returns the times after each side's last move, if every move has one.
func lastClocks(text string, game *rules.Game) (left [2]time.Duration, ok bool) {
	comments := clockComment.FindAllStringSubmatch(text, -1)
	if len(comments) != game.Ply() || game.Ply() < 2 {
		return left, false
	}
	side := game.Position().Turn()
	for _, c := range comments[len(comments)-2:] {
		left[side], _ = time.ParseDuration(c[1] + "h" + c[2] + "m" + c[3] + "s")
		side = side.Other()
	}
	return left, true
}

// showPGN passes over a game that is not legal standard chess, and keeps its last good version.
func (w *Watcher) showPGN(text string) {
	read, err := pgn.NewReader(strings.NewReader(text)).Next()
	if err != nil || read.Err != nil {
		return
	}
	game := read.Played()
	if game.Ply() < len(read.Moves) { // as at a null move
		return
	}
	tag := func(name string) string { return api.Clean(read.Tags[name]) }
	b := Board{
		ID:      cmp.Or(tag("GameURL"), tag("Round")+" "+tag("White")+" - "+tag("Black")),
		Players: [2]api.Player{{Name: tag("White"), Title: tag("WhiteTitle")}, {Name: tag("Black"), Title: tag("BlackTitle")}},
		Result:  cmp.Or(tag("Result"), "*"),
	}
	b.Game, b.Finished = game, b.Result != "*"
	if left, ok := lastClocks(text, game); ok {
		b.setClock(left)
	}
	w.state.Update(func(s *Snapshot) {
		s.Boards = slices.Clone(s.Boards)
		if i := slices.IndexFunc(s.Boards, func(old Board) bool { return old.ID == b.ID }); i >= 0 {
			s.Boards[i] = b
		} else if len(s.Boards) < maxBoards {
			s.Boards = append(s.Boards, b)
		}
	})
}
