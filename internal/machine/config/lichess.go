package config

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"strings"

	"lodestone/internal/machine/tomlfile"
)

const defaultLichessURL = "https://lichess.org"

// Lichess names the server for online play.
type Lichess struct{ URL string }

func readLichess(t *tomlfile.Table) Lichess {
	address, err := ParseLichessURL(cmp.Or(t.Key("url").Or("").Text(), defaultLichessURL))
	if err != nil {
		t.Fail("lichess.url %v", err)
		return Lichess{}
	}
	return Lichess{address.String()}
}

// ParseLichessURL reads the address of a server that may be given the token. Its errors do not quote the text, which
// may hold a secret.
func ParseLichessURL(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimRight(text, "/"))
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		return nil, errors.New("must be an address such as " + defaultLichessURL)
	case address.User != nil || strings.ContainsAny(text, "?#"):
		return nil, errors.New("must hold no user, password, ? or #")
	case address.Scheme == "http" && !isLoopback(address.Hostname()):
		return nil, errors.New("must start with https, unless it is on this computer: plain http would expose the token")
	}
	return address, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}
