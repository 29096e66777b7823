package service

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"lodestone/internal/config"
)

// Choice is the board that a user asks for. An empty field means the machine file in the home, and its backend.
type Choice struct{ Machine, Backend string }

// Load reads the chosen machine.
func (c Choice) Load(home string) (*config.Config, error) {
	loaded, _, err := c.load(home)
	return loaded, err
}

// load also returns a digest of what the file says about motion.
func (c Choice) load(home string) (*config.Config, string, error) {
	loaded, err := config.Load(home, c.Machine)
	if err != nil {
		return nil, "", err
	}
	text, err := json.Marshal([]any{loaded.Machine, loaded.Magnet, loaded.Backend})
	if c.Backend != "" {
		loaded.Backend.Name = config.Program(home, c.Backend)
	}
	return loaded, fmt.Sprintf("%x", sha256.Sum256(text)), err
}

// Accepts returns an error if a service has another board than the one chosen. Who chooses nothing accepts any, but
// for one whose machine file has been edited since.
func (c Choice) Accepts(home string, service *Identity) error {
	const remedy = "run `lodestone stop` first"
	if c.Backend != "" && config.Program(home, c.Backend) != service.Backend {
		return fmt.Errorf("the board service runs the backend %s, not %s: %s", service.Backend, c.Backend, remedy)
	}
	loaded, digest, err := c.load(home)
	switch {
	case err != nil && c.Machine != "":
		return err
	case err != nil || digest == service.Digest:
	case loaded.Source == service.Source:
		return fmt.Errorf("the machine file %s has changed since the board service read it: %s", loaded.Source, remedy)
	case c.Machine != "":
		return fmt.Errorf("the board service runs the machine %s, not %s: %s", service.Source, loaded.Source, remedy)
	}
	return nil
}
