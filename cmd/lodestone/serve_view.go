package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/skip2/go-qrcode"
	"golang.org/x/term"

	"lodestone/internal/view"
)

func printAddresses(a view.Addresses) {
	fmt.Println("Live view:", a.Page)
	if a.Note != "" {
		fmt.Println(a.Note)
	}
	printPhoneAddress(a)
}

func printPhoneAddress(a view.Addresses) {
	if a.Phone != "" {
		fmt.Print("From a phone: ", a.Phone, "\n", qrCode(a.Phone, term.IsTerminal(int(os.Stdout.Fd()))))
	}
}

// qrCode draws the light parts of the code. On a terminal it sets the colours, so that a light theme cannot invert it.
func qrCode(text string, coloured bool) string {
	const whiteOnBlack, plain = "\x1b[97;40m", "\x1b[0m"
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil {
		return "" // it is too long, and has been printed in words
	}
	drawing := code.ToSmallString(false)
	if !coloured {
		return drawing
	}
	return whiteOnBlack + strings.ReplaceAll(strings.TrimSuffix(drawing, "\n"), "\n", plain+"\n"+whiteOnBlack) + plain + "\n"
}
