// Release builds the release archives and their checksums. Run it from the root of the checkout.
package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

var targets = []string{"linux-amd64", "linux-arm64", "linux-armv7", "darwin-amd64", "darwin-arm64", "windows-amd64"}

// manual is what goes into an archive beside the binary.
// It leaves out the examples in Go, which build only beside the source.
var manual = []string{
	"README.md", "CHANGELOG.md", "LICENSE", "THIRD-PARTY.md", "docs", "examples/firmware", "examples/machines", "examples/sessions",
	"plugins/motion/motion.proto", "plugins/sensor/sensor.proto",
}

type release struct {
	Version string   `default:"dev" help:"The version to stamp and to name the archives by."`
	Out     string   `default:"dist" help:"The directory for the archives."`
	Targets []string `default:"${targets}" enum:"${targets}" help:"The systems to build for."`
}

func main() {
	var r release
	kong.Parse(&r, kong.Name("release"), kong.Vars{"targets": strings.Join(targets, ",")}).FatalIfErrorf(r.build())
}

func (r release) build() error {
	if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(r.Version) {
		return fmt.Errorf("%q is not a version such as v1.2.0", r.Version)
	}
	if err := os.MkdirAll(r.Out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range r.Targets {
		name, archive, err := r.archive(target)
		if err == nil {
			err = os.WriteFile(filepath.Join(r.Out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(r.Out, name))
	}
	return os.WriteFile(filepath.Join(r.Out, "SHA256SUMS"), sums, 0o644)
}

func (r release) archive(target string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "lodestone-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = "lodestone-" + r.Version + "-" + target
	root := filepath.Join(stage, name)
	_, err = goCommand(target, "build", "-ldflags=-s -w -X main.version="+r.Version, "-trimpath", "-o", root+string(filepath.Separator), "./cmd/lodestone")
	if err != nil {
		return "", nil, err
	}
	for _, path := range manual {
		if err := copyPath(path, filepath.Join(root, path)); err != nil {
			return "", nil, err
		}
	}
	if err := copyLicences(target, filepath.Join(root, "licences")); err != nil {
		return "", nil, err
	}
	if strings.HasPrefix(target, "windows") {
		archive, err = zipped(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func goCommand(target string, args ...string) (string, error) {
	system, processor, _ := strings.Cut(target, "-")
	cmd := exec.Command("go", args...)
	cmd.Env = slices.Concat(os.Environ(), []string{
		"GOFLAGS=", "CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + strings.TrimSuffix(processor, "v7"), "GOARM=7",
	})
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	return strings.TrimSpace(string(output)), err
}
