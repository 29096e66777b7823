//go:build unix

package service

import (
	"crypto/sha256"
	"fmt"
	"os"
	"syscall"
)

// shortDir ignores TMPDIR, on which a GUI and a terminal may disagree.
func shortDir(home string) string {
	return fmt.Sprintf("/tmp/lodestone-%d-%.8x", os.Geteuid(), sha256.Sum256([]byte(home)))
}

func checkOwner(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || !info.IsDir() || int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s is not a directory of this user's", dir)
	}
	return nil
}
