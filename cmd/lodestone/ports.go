package main

import (
	"fmt"
	"os"
	"path/filepath"

	"go.bug.st/serial"
)

type portsCommand struct{}

func (*portsCommand) Run() error {
	ports, err := serial.GetPortsList()
	if err != nil {
		return fmt.Errorf("cannot list the serial ports: %w", err)
	}
	if len(ports) == 0 {
		fmt.Fprintln(os.Stderr, "There are no serial ports. Plug the controller in, with a cable that carries data.")
	}
	// Linux names each USB device in a way that survives unplugging.
	lasting := map[string]string{}
	links, _ := filepath.Glob("/dev/serial/by-id/*")
	for _, link := range links {
		if port, err := filepath.EvalSymlinks(link); err == nil {
			lasting[port] = "  also " + link
		}
	}
	for _, port := range ports {
		fmt.Println(port + lasting[port])
	}
	return nil
}
