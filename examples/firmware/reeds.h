// 64 reed switches or Hall sensors, behind multiplexers. A reading is 16 hex digits, in which bit 0 is a1, bit 7 is h1
// and bit 63 is h8. One rank is read at a time, so that a stop never waits for a whole scan.
#pragma once

#include "settings.h"

namespace reeds {

const unsigned long rankMS = 2;
const unsigned long repeatMS = 1000;
const uint8_t addressBits = sizeof muxAddressPins;
const uint8_t ranksPerEnable = 1 << (addressBits - 3);
static_assert(ranksPerEnable * sizeof muxEnablePins == 8, "the address and enable pins must reach 64 sensors");

// Each is a byte for each rank. A scan counts once the next agrees with it, which hides a contact's bounce.
static uint8_t current[8], previous[8], settled[8];
static bool scanned, known;
static unsigned long reportedAt;

static void begin() {
  if (!hasReeds) {
    return;
  }
  for (const uint8_t pin : muxEnablePins) {
    digitalWrite(pin, HIGH);
    pinMode(pin, OUTPUT);
  }
  for (const uint8_t pin : muxAddressPins) {
    pinMode(pin, OUTPUT);
  }
  pinMode(muxSignalPin, INPUT_PULLUP);
}

static void report() {
  if (!known) {
    return; // the first reading is sent as soon as there is one
  }
  for (int8_t rank = 7; rank >= 0; rank--) {
    Serial.print(settled[rank] >> 4, HEX);
    Serial.print(settled[rank] & 15, HEX);
  }
  Serial.println();
  reportedAt = millis();
}

// readGroup reads eight channels, which are one rank.
static uint8_t readGroup(uint8_t group) {
  uint8_t files = 0;
  for (uint8_t line = 3; line < addressBits; line++) {
    digitalWrite(muxAddressPins[line], bitRead(group, line - 3));
  }
  digitalWrite(muxEnablePins[group / ranksPerEnable], LOW);
  for (uint8_t channel = 0; channel < 8; channel++) {
    for (uint8_t line = 0; line < 3; line++) {
      digitalWrite(muxAddressPins[line], bitRead(channel, line));
    }
    delayMicroseconds(muxSettleMicroseconds);
    if (digitalRead(muxSignalPin) == LOW) {
      bitSet(files, muxFiles[channel] - 'a');
    }
  }
  digitalWrite(muxEnablePins[group / ranksPerEnable], HIGH);
  return files;
}

static void finishScan() {
  bool changed = false;
  for (uint8_t rank = 0; rank < 8; rank++) {
    const uint8_t flickering = current[rank] ^ previous[rank];
    const uint8_t files = (current[rank] & ~flickering) | (settled[rank] & flickering);
    changed = changed || files != settled[rank];
    settled[rank] = files;
    previous[rank] = current[rank];
  }
  const bool first = scanned && !known;
  known = scanned;
  scanned = true;
  if (first || changed || millis() - reportedAt >= repeatMS) {
    report();
  }
}

static void poll() {
  static uint8_t group;
  static unsigned long readAt;
  if (!hasReeds || millis() - readAt < rankMS) {
    return;
  }
  readAt = millis();
  current[muxRanks[group] - 1] = readGroup(group);
  group = (group + 1) % 8;
  if (group == 0) {
    finishScan();
  }
}

} // namespace reeds
