// Serve runs the imitation of Lichess on a loopback port. The opponent plays the first legal move, and does whatever
// else is typed here.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"lodestone/internal/dev/fakelichess"
)

func main() {
	port := flag.Int("port", 0, "the port on 127.0.0.1; by default any that is free")
	willing := flag.Bool("willing", true, "the opponent accepts every seek, challenge and offer at once")
	flag.Parse()
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("# For machine.toml. A valid token is %s\n[lichess]\nurl = \"http://%s\"\n", fakelichess.Token, listener.Addr())
	fmt.Fprintf(os.Stderr, "\nType any of these:\n%s\n", fakelichess.Help)
	server := fakelichess.New(fakelichess.Options{Opponent: fakelichess.FirstMove, Willing: *willing})
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			if err := server.Command(lines.Text()); err != nil {
				fmt.Fprintln(os.Stderr, err)
			}
		}
	}()
	log.Fatal(http.Serve(listener, server))
}
