// The types that settings.h is written in.
#pragma once

#include <Arduino.h>

const uint8_t noPin = 255;

struct Motor {
  uint8_t stepPin;
  uint8_t directionPin;
  uint8_t forward; // the level of the direction pin that counts up
};

// ServoPulses lift a magnet and lower it. Both are 0 for a coil.
struct ServoPulses {
  unsigned int onMicroseconds, offMicroseconds;
};

// A Switch is between its pin and ground. On A6 or A7 it needs a pull-up resistor of its own.
struct Switch {
  uint8_t pin;
  int8_t side; // -1 at the low end of its axis, +1 at the high end
  float atMM;  // where the head is when it is pressed
  uint8_t level; // of the pin then: LOW for a switch that closes, HIGH for one that opens
};
