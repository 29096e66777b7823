// The magnet: a coil, or a servo that lifts one. It keeps its own time so that a dead host cannot leave it on.
#pragma once

#include "servo.h"
#include "settings.h"

namespace coil {

static bool on;
static unsigned long onSince, idleSince;

static void set(bool wanted) {
  if (wanted && !on) {
    onSince = idleSince = millis();
  }
  on = wanted;
  if (lift::fitted) {
    lift::set(on);
  } else if (hasGantry) {
    digitalWrite(coilPin, on ? HIGH : LOW);
  }
}

static void begin() {
  set(false);
  pinMode(coilPin, OUTPUT);
  if (lift::fitted) {
    lift::begin();
  }
}

static bool overdue(bool moving) {
  const unsigned long now = millis();
  if (moving) {
    idleSince = now;
  }
  return on && (now - onSince > coilMaxOnMS || now - idleSince > coilMaxIdleMS);
}

} // namespace coil
