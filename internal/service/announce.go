package service

import "lodestone/internal/game/announce"

// startAnnouncer is for a served board alone: several private simulators may run at once, and the room has one speaker.
func (s *Service) startAnnouncer() {
	if o := s.options; o.Mode.serves() {
		s.Announcer = announce.Start(announce.Options{
			Games: s.Games, Settings: s.Config.Announce, Log: o.Log, OtherMagnet: s.realMagnetMayBeOn, Report: o.Warn,
		})
	}
}
