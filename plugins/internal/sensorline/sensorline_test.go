package sensorline

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"lodestone/physical"
	"lodestone/plugins/sensor"
)

// parse returns each reading as its filled inputs. Those after the squares go on from a9.
func parse(p *Parser, lines ...string) (readings []string) {
	for _, line := range lines {
		p.Parse(line, func(r sensor.Reading) {
			var words []string
			for n, input := range r.Inputs {
				if input != sensor.Empty {
					words = append(words, physical.Square(n).String()+string(input))
				}
			}
			if r.Button {
				words = append(words, "button")
			}
			readings = append(readings, strings.Join(words, " "))
		})
	}
	return readings
}

// samples has pieces on b1 and h7, which no flip of the board leaves in place.
var samples = []string{
	"0080000000000002",
	"01" + strings.Repeat("0", 53) + "1........",
	"occupied: b1 h7",
	"BOARD 0080000000000002",
	"RES:READ:OK,4000000000000100",
	":0 1 0 0 0 0 0 64",
	":0 1 0 0 0 0 0 64 L",
	"0x0080000000000002",
	"2,0,0,0,0,0,128,0",
	"[2, 0, 0, 0, 0, 0, 128, 0]",
	"02 00 00 00 00 00 80 00",
	"0x02,0x00,0x00,0x00,0x00,0x00,0x80,0x00,",
	"0,1," + strings.Repeat("0,", 53) + "1" + strings.Repeat(",0", 8),
	"01000000 " + strings.Repeat("00000000 ", 5) + "00000001 00000000",
}

func TestEveryForm(t *testing.T) {
	for _, line := range samples {
		assert.Equal(t, []string{"b11 h71"}, parse(&Parser{}, line+"\r"), line)
	}
	assert.Equal(t, []string{"a1K b1+ c1- d1?"}, parse(&Parser{}, "K+-?"+strings.Repeat(".", 60)))
	assert.Equal(t, []string{""}, parse(&Parser{}, "occupied:"))
}

func TestSingleSquaresAndTheButtonNeedTheWholeBoardFirst(t *testing.T) {
	assert.Equal(t, []string{"e21", "", "e41", "e41 button", "e41"},
		parse(&Parser{}, "pieceup a1", "button", "occupied: e2", "pieceup e2", "piecedown E4", "button"))
}

func TestSlots(t *testing.T) {
	assert.Equal(t, []string{"a11 b91"}, parse(&Parser{Slots: 2}, "20000000000000001", "0000000000000001"))
	assert.Equal(t, []string{"a91"}, parse(&Parser{Slots: 2}, strings.Repeat(".", 64)+"1.", strings.Repeat(".", 64)))
	assert.Equal(t, []string{"a11 a9? b9?"}, parse(&Parser{Slots: 2}, "occupied: a1"))
}

func TestChatterAndTornLinesChangeNothing(t *testing.T) {
	assert.Empty(t, parse(&Parser{}, "Grbl 1.1h", "\xfe\x00", "MOVE e2e4", "RES:READ:ERROR", "occupied: a1 a", "pieceup e9",
		"button 2", ":0 1 0 0 0 0 0 256", "+080000000000002", "0080000000000002008", "0x27", "1 1 1 1 1 1 1 1", "1 2 3 4 5 6 7 8"))
	for _, line := range samples {
		p := &Parser{}
		parse(p, line)
		for cut := 1; cut < len(line); cut++ {
			assert.Subset(t, []string{"b11 h71"}, parse(p, line[cut:]), "%q", line[cut:])
		}
	}
}

func TestBannersNeitherReadAsPiecesNorHideTheReadings(t *testing.T) {
	for _, pattern := range []string{"-", "+", "+-", "+-------", "-.", "- ", "=", "b"} {
		for _, line := range samples {
			banner := strings.Repeat(pattern, 64/len(strings.TrimSpace(pattern)))
			assert.Equal(t, []string{"b11 h71", "b11 h71"}, parse(&Parser{}, banner, line, banner, line), banner)
		}
	}
	dots := strings.Repeat(".", 64) // an empty board, until the board shows that it speaks hex
	assert.Equal(t, []string{"", "e11", "a11"}, parse(&Parser{}, dots, "0000000000000010", dots, "10,20,30,40,50,60,70,80", "0000000000000001"))
}

func TestAListKeepsTheBaseThatItHasShown(t *testing.T) {
	assert.Equal(t, "e11", parse(&Parser{}, "FF,FF,0,0,0,0,FF,FF", "10,0,0,0,0,0,0,0")[1])
	assert.Equal(t, "b11 d11", parse(&Parser{}, "255,255,0,0,0,0,255,255", "10,0,0,0,0,0,0,0")[1])
}
