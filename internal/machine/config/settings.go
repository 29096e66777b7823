package config

func (f *file) config(dir string) (*Config, error) {
	var r reader
	backend := f.backend(&r, dir)
	machine := f.machine(&r, backend)
	c := &Config{
		Machine: machine,
		Magnet:  f.magnet(&r, dir, machine.Magnet.MaxOnSeconds),
		Backend: backend,
		Engine:  f.engine(&r, dir),
		Lichess: f.lichess(&r),
		Game:    f.game(&r),
		Service: Service{
			AssumeStart: r.flag("service.assume_start", or(f.Service.AssumeStart, false)),
			IdleMinutes: r.number("service.idle_minutes", or(f.Service.IdleMinutes, 60.0), 0.001, 1e6),
			ViewAddress: r.text("service.view", or(f.Service.View, "")),
		},
	}
	c.Sensors = f.sensors(&r, dir, c)
	c.Announce = f.announce(&r, dir, c.Sensors)
	f.allowForSketch(&r, c)
	if r.err != nil {
		return nil, r.err
	}
	c.Machine.Magnet.SwitchSeconds = c.switchSeconds()
	return c, c.Machine.Validate()
}
