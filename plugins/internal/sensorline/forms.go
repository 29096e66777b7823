package sensorline

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"lodestone/physical"
	"lodestone/plugins/sensor"
)

// form is one way of writing the whole board on a line.
type form struct {
	prefix string
	parse  func(text string, slots int) []sensor.Input // nil if the text is not of this form
	list   bool                                        // of bare numbers, as a firmware's other output may be
}

// forms are tried in order, so a list that could be either is decimal until the board has shown that it is hex.
var forms = []*form{
	{prefix: "occupied:", parse: squareList},
	{prefix: "BOARD ", parse: ranks(hexBytes, rank8First, aIsLowBit)},
	{prefix: "RES:READ:OK,", parse: ranks(hexBytes, rank1First, aIsTopBit)},
	{prefix: ":", parse: ranks(sentioBytes, rank8First, aIsTopBit)},
	{prefix: "0x", parse: number},
	{prefix: "0X", parse: number},
	{parse: number},
	{parse: characters},
	{parse: byteList(decimalByte), list: true},
	{parse: byteList(hexByte), list: true},
}

func (f *form) read(line string, slots int) []sensor.Input {
	text, ok := strings.CutPrefix(line, f.prefix)
	if !ok {
		return nil
	}
	return f.parse(strings.TrimSpace(text), slots)
}

// fields splits a list, which may be in brackets.
func fields(text string) []string {
	return strings.FieldsFunc(strings.Trim(text, "[]{}()"), func(r rune) bool { return strings.ContainsRune(", \t;/", r) })
}

// characters reads a character for each input. They may be set apart singly, or by ranks.
func characters(text string, slots int) []sensor.Input {
	const mostOfAColour = 24 // a side's sixteen and its spares. A rule of dashes has more
	groups := fields(text)
	if len(groups) > 1 && (!slices.Contains([]int{1, 8}, len(groups[0])) ||
		slices.ContainsFunc(groups[:len(groups)-1], func(g string) bool { return len(g) != len(groups[0]) })) {
		return nil
	}
	reading := sensor.Reading{Inputs: []sensor.Input(strings.ReplaceAll(strings.Join(groups, ""), "0", string(sensor.Empty)))}
	if reading.Check(slots) != nil {
		return nil
	}
	var white, black int
	for _, input := range reading.Inputs[:sensor.Squares] {
		switch {
		case input == sensor.White, input >= 'A' && input <= 'Z':
			white++
		case input == sensor.Black, input >= 'a' && input <= 'z':
			black++
		}
	}
	if max(white, black) > mostOfAColour {
		return nil
	}
	return reading.Inputs
}

// number reads hex digits as one number, whose bit n is input n.
func number(text string, slots int) []sensor.Input {
	inputs := make([]sensor.Input, sensor.Squares+slots)
	if len(text) != (len(inputs)+3)/4 {
		return nil
	}
	for n := range inputs {
		digit, err := strconv.ParseUint(text[len(text)-1-n/4:][:1], 16, 4)
		if err != nil {
			return nil
		}
		inputs[n] = sensor.Switch(digit>>(n%4)&1 == 1)
	}
	return inputs
}

// byteList reads a byte for each eight inputs, the first of them in the first byte's lowest bit.
func byteList(parseByte func(string) (uint64, bool)) func(string, int) []sensor.Input {
	return func(text string, slots int) []sensor.Input {
		list, inputs := fields(text), make([]sensor.Input, sensor.Squares+slots)
		if len(list) != (len(inputs)+7)/8 {
			return nil
		}
		for n := range inputs {
			bits, ok := parseByte(list[n/8])
			if !ok {
				return nil
			}
			inputs[n] = sensor.Switch(bits>>(n%8)&1 == 1)
		}
		return inputs
	}
}

func decimalByte(text string) (uint64, bool) {
	n, err := strconv.ParseUint(text, 10, 8)
	paddedAsHex := len(text) == 2 && text[0] == '0'
	return n, err == nil && len(text) <= 3 && !paddedAsHex
}

func hexByte(text string) (uint64, bool) {
	digits := strings.TrimPrefix(strings.ToLower(text), "0x")
	n, err := strconv.ParseUint(digits, 16, 8)
	return n, err == nil && len(digits) <= 2
}

// squaresOnly returns an empty board, for a form that has no slots.
func squaresOnly(slots int) []sensor.Input {
	return append(slices.Repeat([]sensor.Input{sensor.Empty}, sensor.Squares), slices.Repeat([]sensor.Input{sensor.Unknown}, slots)...)
}

func squareList(text string, slots int) []sensor.Input {
	inputs := squaresOnly(slots)
	for name := range strings.FieldsSeq(text) {
		square, err := physical.ParseSquare(name)
		if err != nil {
			return nil
		}
		inputs[square] = sensor.Occupied
	}
	return inputs
}

// The orders of a byte for each rank. Each is what to XOR a rank or a file with.
const (
	rank1First, rank8First = 0, 7
	aIsLowBit, aIsTopBit   = 0, 7
)

func ranks(decode func(string) []byte, rankOrder, fileOrder int) func(string, int) []sensor.Input {
	return func(text string, slots int) []sensor.Input {
		bytes, inputs := decode(text), squaresOnly(slots)
		if len(bytes) != 8 {
			return nil
		}
		for square := range physical.Squares {
			inputs[square] = sensor.Switch(bytes[square.Rank()^rankOrder]>>(square.File()^fileOrder)&1 == 1)
		}
		return inputs
	}
}

func hexBytes(text string) []byte {
	bytes, err := hex.DecodeString(text)
	if err != nil {
		return nil
	}
	return bytes
}

// sentioBytes reads a frame that may end in a letter, which gives the type of its lights.
func sentioBytes(text string) (bytes []byte) {
	for field := range strings.FieldsSeq(strings.TrimRight(text, "LD")) {
		n, err := strconv.ParseUint(field, 10, 8)
		if err != nil {
			return nil
		}
		bytes = append(bytes, byte(n))
	}
	return bytes
}
