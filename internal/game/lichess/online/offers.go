package online

// To Lichess, offering and accepting are one request. Sent twice, or after the offer has gone, an acceptance would be
// an offer of our own.

import (
	"context"
	"errors"

	"lodestone/internal/game/lichess/api"
)

// Why an offer is not made or accepted.
var (
	ErrNoOffer   = errors.New("your opponent has no such offer standing")
	ErrTheyAsked = errors.New("your opponent has just asked for the same: answer that first")
)

// offer follows one of the server's flags, which can stay set after a move has declined what it stood for.
type offer struct {
	flagged  bool
	ply      int // at which it was made
	lapsesAt int
	accepted bool // our acceptance has been sent
}

// stands takes the flag in a new state, and the number of further plies that would end an offer made now.
func (o *offer) stands(flag bool, ply, lifetime int) bool {
	if flag && !o.flagged {
		*o = offer{ply: ply, lapsesAt: ply + lifetime}
	}
	o.flagged = flag
	if ply < o.ply || ply >= o.lapsesAt {
		o.lapsesAt = 0
	}
	return flag && ply < o.lapsesAt
}

// Intent is what a person means by api.OfferDraw or api.OfferTakeback.
type Intent int

// The intents.
const (
	Either    Intent = iota // to accept the opponent's offer if there is one, and else to make one
	Accepting               // never to make one
	Asking                  // never to accept one
)

// Act offers, accepts or declines a draw or a takeback, aborts, resigns or claims. The snapshots show what came of it.
// It is never repeated unasked.
func (m *Match) Act(ctx context.Context, action api.Action, intent Intent) (err error) {
	var accepted *offer
	if action == api.OfferDraw || action == api.OfferTakeback {
		m.state.Update(func(s *Snapshot) { accepted, err = m.takeOffer(s, action, intent) })
	}
	if err != nil {
		return err
	}
	if err = m.client.Act(ctx, m.id, action); err != nil && accepted != nil {
		// It may have arrived, so the offer is not trusted until the game has been read again.
		m.state.Update(func(*Snapshot) { accepted.accepted, m.doubted = false, m.connections })
		m.stream.Reopen()
	}
	return m.noteSignOut(err)
}

// takeOffer returns the opponent's offer if the action accepts it, which it does only once.
func (m *Match) takeOffer(s *Snapshot, action api.Action, intent Intent) (*offer, error) {
	them := s.Colour.Other()
	theirs, stands := &m.draws[them], s.Draw[them]
	if action == api.OfferTakeback {
		theirs, stands = &m.takeback[them], s.Takeback[them]
	}
	switch {
	case !stands && intent != Accepting:
		return nil, nil
	case !stands, theirs.accepted:
		return nil, ErrNoOffer
	case intent == Asking:
		return nil, ErrTheyAsked
	case s.Link.State != api.Connected, s.synced <= m.doubted: // it may have been withdrawn unheard
		return nil, notConnected(s.Link)
	}
	theirs.accepted = true
	return theirs, nil
}
