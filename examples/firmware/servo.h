// Pulses for a servo on coilPin. The Servo library would take Timer1, which the steppers have, so this uses Timer2.
// That counts in 16 microseconds and overflows every 4 ms. Each fifth overflow starts a pulse, and a match ends it.
#pragma once

#include "settings.h"

namespace lift {

const uint8_t tickMicroseconds = 16;
const uint8_t overflowsPerPulse = 5;
const bool fitted = servo.onMicroseconds != 0;

static volatile uint8_t ticks;

static void set(bool up) { ticks = ((up ? servo.onMicroseconds : servo.offMicroseconds) + tickMicroseconds / 2) / tickMicroseconds; }

static void begin() {
  TCCR2A = 0;
  TCCR2B = bit(CS22) | bit(CS21); // count every 256 cycles
  TIMSK2 = bit(TOIE2) | bit(OCIE2A);
}

static void overflow() {
  static uint8_t count;
  if (++count == overflowsPerPulse) {
    count = 0;
    digitalWrite(coilPin, HIGH);
  } else {
    OCR2A = ticks; // between pulses, so that none misses its end
  }
}

} // namespace lift

ISR(TIMER2_OVF_vect) { lift::overflow(); }

ISR(TIMER2_COMPA_vect) { digitalWrite(coilPin, LOW); }
