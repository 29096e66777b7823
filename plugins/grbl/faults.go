package grbl

import (
	"cmp"
	"fmt"
	"strings"

	"lodestone/plugins/internal/driver"
)

var alarmAdvice = map[string]string{
	"1":  "a limit switch was hit; check gantry.min_mm and gantry.max_mm, and the switches' wiring",
	"2":  "a move lies outside its soft limits; run `lodestone calibrate`, and check $130 and $131",
	"3":  "it was reset while moving; check its reset input and its power supply",
	"6":  "it was reset while homing; check its reset input and its power supply",
	"7":  "its door input opened while homing; close it",
	"8":  "a homing switch stayed closed; raise $27, or check $5 and the wiring",
	"9":  "homing found no switch; check the wiring, $23, $130 and $131, and that the firmware is built to home X and Y alone, as stock GRBL homes Z first",
	"10": "its emergency stop is pressed (grblHAL), its spindle failed (FluidNC), or a second motor did not home (GRBL)",
	"11": "it has lost its position and needs homing; check its reset input and its power supply",
}

var errorAdvice = map[string]string{
	"5":  "homing is off; fit switches and send it $22=1, or set backend.home = false",
	"9":  "it is locked by an alarm; check its switches",
	"13": "its door input is open; close it",
	"20": "it has no such command; check magnet.on and magnet.off",
	"46": "it is set to need homing; set backend.home = true, or take 4 from $22",
}

func refusal(line, code string) error {
	advice := cmp.Or(errorAdvice[code], "if that is one of the magnet's commands, correct it; if not, check the cable")
	if code == "46" {
		return fmt.Errorf("%w: %s", driver.ErrHomeFirst, advice)
	}
	return fmt.Errorf("the controller refused %q with error:%.40s: %s", line, printable(code), advice)
}

// fault returns the fault that a reply reports while a line is outstanding. An alarm or a reset aborts every line,
// though each may still get its "ok".
func (r reply) fault(line string) error {
	switch r.kind {
	case replyAlarm:
		advice := cmp.Or(alarmAdvice[r.text], "look the number up in its manual")
		return fmt.Errorf("the controller raised ALARM:%.40s: %s", printable(r.text), advice)
	case replyBanner:
		return driver.ErrRestarted
	case replyStatus:
		if !strings.HasPrefix(line, "$") || line == "$G" { // $$, $H and $X are sent to a locked controller
			return r.status.fault()
		}
	}
	return nil
}

// unasked returns the fault that a reply shows while no line is outstanding.
func (r reply) unasked() error {
	if r.kind == replyOK || r.kind == replyError {
		return driver.ErrMiscounted
	}
	return r.fault("$")
}

func (s status) fault() error {
	switch s.name() {
	case "Idle", "Run":
		return nil
	case "Hold", "Door":
		return fmt.Errorf("the controller was paused (%.20s); check its hold and door inputs", printable(s.state))
	}
	return fmt.Errorf("the controller is in the state %.20q; check its switches, and that nothing else commands it", s.state)
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' {
			return '?'
		}
		return r
	}, text)
}
