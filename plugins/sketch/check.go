package sketch

import (
	"context"
	"fmt"

	"lodestone/plugins/internal/driver"
	"lodestone/plugins/motion"
)

// Check cannot read a home-made firmware's settings. It says which safety rules the firmware's commands cannot keep.
func (b *backend) Check(ctx context.Context, config motion.Config) ([]motion.Finding, error) {
	if err := b.connect(ctx, config, true); err != nil {
		return nil, err
	}
	d := b.dialect
	findings := []motion.Finding{{Message: b.name() + " answers on " + config.Port}}
	if !d.canBeAsked() && b.greeting == "" {
		findings = driver.Warning(config.Port+" opens, but only a move can show that the firmware is there", "run `lodestone doctor --move`")
	}
	warnIf := func(lacking bool, message, fix string) {
		if lacking {
			findings = append(findings, driver.Warning(message, fix)...)
		}
	}
	lateMagnet := "the magnet goes off at once, if the firmware reads commands while it moves"
	if !d.wait.exists() {
		lateMagnet = "the magnet may stay on for as long"
	}
	if len(d.off) == 0 {
		lateMagnet = "the magnet goes off at once"
	}
	warnIf(!d.stop.exists(),
		fmt.Sprintf("the firmware has no stop: after a halt the head ends its move, which takes up to %d s, or its homing; %s",
			maxMoveSeconds, lateMagnet),
		"keep a power switch within reach, or add a stop to the firmware and name it in backend.options.stop")
	warnIf(!b.reportsArrival(),
		"the firmware does not say where the head is, so a move that it drops or cuts short is not noticed",
		"have it print its place after a move, and put {x} and {y} in that reply in backend.options")
	warnIf(d.relative() && !config.Home && !b.reportsArrival(),
		"if the firmware rounds each move to whole steps, the errors add up, and no homing clears them",
		"set backend.options.unit_mm to one step and decimals to 0, if it takes steps; or fit homing switches")
	warnIf(d.greeting == nil,
		"a restart of the controller, which loses the head's place, is not noticed",
		"give the line that it prints when it starts as backend.options.greeting")
	warnIf(d.failure == nil,
		"a command that the firmware turns down is not noticed at once",
		`give the form of its complaints as backend.options.error, such as "error*"`)
	warnIf(len(d.on) > 0 && !d.coilTimeout,
		"nothing is known to switch the magnet off if the computer or the cable fails during a drag",
		"have the firmware time the coil, and then set backend.options.coil_timeout = true")
	warnIf(!d.goTo.holds("{speed}"),
		"the firmware chooses its own speeds: those in the machine file only time the moves",
		"make gantry.speed_mm_s, drag_speed_mm_s and the accelerations the same as the firmware's")
	warnIf(!config.StopsAtCorners && !b.queues(),
		"moves will take longer than planned: the head stops at every corner unless there are stop, wait and go_reply",
		"set gantry.stops_at_corners = true")
	return findings, nil
}

func (b *backend) reportsArrival() bool {
	if b.dialect.wait.exists() {
		return b.dialect.wait.reply.hasPlace()
	}
	return b.dialect.goTo.reply.hasPlace()
}
