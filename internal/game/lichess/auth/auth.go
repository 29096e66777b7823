// Package auth signs in to Lichess and out again, and keeps the token in a file that only its owner can read.
package auth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"lodestone/internal/game/lichess/api"
	"lodestone/internal/sys/atomicfile"
	"lodestone/internal/sys/textfile"
)

// ErrNotRevoked says that the token was deleted here, but that the server may still honour it.
var ErrNotRevoked = errors.New("the token was deleted here, but could not be revoked: do that in your Lichess preferences")

// Keeper holds the token of one home. It is safe for concurrent use.
type Keeper struct {
	site *api.Site
	path string

	mu     sync.Mutex
	client *api.Client
	file   fs.FileInfo // when the client was made
	begun  []attempt
}

// NewKeeper touches neither the disk nor the network.
func NewKeeper(home string, site *api.Site) *Keeper {
	return &Keeper{site: site, path: filepath.Join(home, "lichess-token")}
}

// Client returns the client for the token that is now in the file, or api.ErrNoToken. It is the same client for as
// long as it is the same token, so that all its users share one queue of requests. A token that was refused is tried
// afresh once it has been saved again. It touches no network.
func (k *Keeper) Client() (*api.Client, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	var client *api.Client
	file, err := os.Stat(k.path)
	if err == nil {
		client, err = k.readToken(file)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, api.ErrNoToken):
		return nil, api.ErrNoToken
	case err != nil:
		return nil, fmt.Errorf("cannot use %s: %w", k.path, err)
	case k.client == nil || k.client.Token() != client.Token(), k.client.Expired() && rewritten(k.file, file):
		k.client, k.file = client, file
	}
	return k.client, nil
}

func rewritten(was, now fs.FileInfo) bool {
	return !os.SameFile(was, now) || !was.ModTime().Equal(now.ModTime())
}

func (k *Keeper) readToken(info fs.FileInfo) (*api.Client, error) {
	const maxFileBytes = 4 << 10
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a plain file")
	}
	// Windows has no such bits. There the home lies in the user's own profile.
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		if err := os.Chmod(k.path, 0o600); err != nil {
			return nil, fmt.Errorf("others can read it: %w", err)
		}
	}
	file, err := os.Open(k.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(textfile.NewReader(io.LimitReader(file, maxFileBytes)))
	if err != nil {
		return nil, err
	}
	return k.site.Client(string(text))
}

// Identity is an account that can play, and what its token allows. The grant is empty if the server would not say.
type Identity struct {
	api.Account
	api.Grant
}

// Identify asks the server about the kept token.
func (k *Keeper) Identify(ctx context.Context) (Identity, error) {
	client, err := k.Client()
	if err != nil {
		return Identity{}, err
	}
	return identify(ctx, client)
}

func identify(ctx context.Context, client *api.Client) (Identity, error) {
	account, err := client.Account(ctx)
	if err != nil {
		return Identity{}, err
	}
	// If this fails, a missing permission is named at the first request that needs it.
	grant, err := client.Grant(ctx)
	if err == nil && !slices.Contains(grant.Scopes, api.ScopePlay) {
		return Identity{}, &api.ScopeError{Scope: api.ScopePlay}
	}
	return Identity{account, grant}, nil
}

// TokenPage returns the address at which a person can make a token to paste.
func (k *Keeper) TokenPage() string {
	return k.site.URL + "/account/oauth/token/create?scopes[]=" + strings.Join(scopes, "&scopes[]=") + "&description=Lodestone"
}

// SignIn keeps a pasted token, once the server has said that it can play. Otherwise nothing changes.
func (k *Keeper) SignIn(ctx context.Context, pasted string) (Identity, error) {
	client, err := k.site.Client(pasted)
	if errors.Is(err, api.ErrNoToken) {
		return Identity{}, errors.New("no token was given")
	}
	if err != nil {
		return Identity{}, err
	}
	identity, err := identify(ctx, client)
	if errors.Is(err, api.ErrExpired) {
		return Identity{}, errors.New("that token is not known to Lichess: it is mistyped, expired or revoked")
	}
	if err != nil {
		return Identity{}, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if err := atomicfile.Write(k.path, []byte(client.Token()+"\n")); err != nil {
		return Identity{}, fmt.Errorf("cannot keep the token: %w", err)
	}
	return identity, nil
}

// SignOut revokes the token and deletes it. It is deleted even if the server cannot be reached: see ErrNotRevoked.
func (k *Keeper) SignOut(ctx context.Context) error {
	client, err := k.Client()
	if errors.Is(err, api.ErrNoToken) {
		return err
	}
	if err == nil {
		err = client.Revoke(ctx)
	}
	if err := os.Remove(k.path); err != nil {
		return fmt.Errorf("cannot delete the token: %w", err)
	}
	if err != nil && !errors.Is(err, api.ErrExpired) {
		return fmt.Errorf("%w (%w)", ErrNotRevoked, err)
	}
	return nil
}
