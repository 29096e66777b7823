package api

import (
	"context"
	"strings"
	"time"
)

// Account is the token's owner.
type Account struct{ ID, Name, Title string }

// Account asks whose the token is. It fails with ErrBot for an account that the Board API refuses.
func (c *Client) Account(ctx context.Context) (Account, error) {
	var answer struct{ ID, Username, Title text }
	if err := c.call(ctx, request{route: "GET /api/account"}, &answer); err != nil {
		return Account{}, err
	}
	account := Account{string(answer.ID), string(answer.Username), string(answer.Title)}
	switch {
	case account.ID == "":
		return account, &LinkError{"its answer names no account"}
	case account.Title == "BOT":
		return account, ErrBot
	}
	return account, nil
}

// Owner is Account for those who ask often. Lichess answers that only 30 times in 5 minutes, so the answer is kept, and
// past the limit the token's own record serves.
func (c *Client) Owner(ctx context.Context) (Account, error) {
	if owner := c.owner.Load(); owner != nil {
		return *owner, nil
	}
	owner, err := c.Account(ctx)
	if is[*RateLimitError](err) {
		if grant, _ := c.Grant(ctx); grant.UserID != "" {
			owner, err = Account{ID: grant.UserID, Name: grant.UserID}, nil
		}
	}
	if err == nil {
		c.owner.Store(&owner)
	}
	return owner, err
}

// Grant is what a token allows.
type Grant struct {
	UserID  string
	Scopes  []string
	Expires time.Time // zero for never
}

// Grant asks what the token allows.
func (c *Client) Grant(ctx context.Context) (Grant, error) {
	var answer map[string]*struct {
		UserID, Scopes text
		Expires        int64
	}
	r := request{route: "POST /api/token/test", plain: c.Token(), anonymous: true}
	if err := c.call(ctx, r, &answer); err != nil {
		return Grant{}, err
	}
	found := answer[c.Token()]
	if found == nil {
		return Grant{}, ErrExpired
	}
	grant := Grant{UserID: string(found.UserID), Scopes: strings.Fields(strings.ReplaceAll(string(found.Scopes), ",", " "))}
	if found.Expires != 0 {
		grant.Expires = time.UnixMilli(found.Expires)
	}
	return grant, nil
}

// Revoke makes the token useless.
func (c *Client) Revoke(ctx context.Context) error {
	return c.call(ctx, request{route: "DELETE /api/token"}, nil)
}
