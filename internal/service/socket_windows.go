package service

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

func shortDir(home string) string {
	return filepath.Join(os.TempDir(), fmt.Sprintf("lodestone-%.8x", sha256.Sum256([]byte(home))))
}

// checkOwner relies on Windows, which keeps a user's config and temporary directories from other users.
func checkOwner(dir string) error {
	_, err := os.Lstat(dir)
	return err
}
