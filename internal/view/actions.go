package view

import (
	"context"
	"encoding/json"
	"mime"
	"net/http"

	"lodestone/internal/rules"
	"lodestone/physical"
)

// order is the body of a POST.
type order struct {
	Move string `json:"move"`
	FEN  string `json:"fen"`
}

type action func(context.Context, order) error

func (v *View) actions() map[string]action {
	return map[string]action{
		"halt":   func(context.Context, order) error { return v.Owner.Halt() },
		"resume": func(ctx context.Context, _ order) error { return v.visitor.session.Resume(ctx) },
		"assume": func(context.Context, order) error {
			v.visitor.dismissEngine()
			return v.Owner.Assume(physical.StartPlacement())
		},
		"reset": func(context.Context, order) error { return v.visitor.setUp(rules.Start()) },
		"setup": func(_ context.Context, o order) error {
			position, err := rules.ParseSetup(o.FEN)
			if err != nil {
				return err
			}
			return v.visitor.setUp(position)
		},
		"move":     func(_ context.Context, o order) error { return v.visitor.move(o.Move) },
		"takeback": func(context.Context, order) error { return v.visitor.takeBack() },
		"swap":     func(context.Context, order) error { return v.visitor.swap() },
		"watch":    func(context.Context, order) error { return v.visitor.toggleWatch() },
	}
}

// act insists on JSON, which a form on another site cannot send.
func act(do action) http.HandlerFunc {
	const mostBytes = 4096
	return func(w http.ResponseWriter, r *http.Request) {
		var o order
		if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
			http.Error(w, "the body must be application/json", http.StatusUnsupportedMediaType)
		} else if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostBytes)).Decode(&o); err != nil {
			http.Error(w, "the body must be a small JSON object: "+err.Error(), http.StatusBadRequest)
		} else if err := do(r.Context(), o); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	}
}
