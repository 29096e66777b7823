// Everything that differs from one board to the next. As it comes, it suits Lodestone's `lanes` preset.
#pragma once

#include "wiring.h"

const bool hasGantry = true; // false: only the reeds are read, and no other pin is touched
const bool hasReeds = true;
const long baud = 115200;

// Pins
const Motor motors[2] = {{2, 5, HIGH}, {3, 6, HIGH}}; // X and Y; on a CoreXY, X + Y and X - Y
const uint8_t enablePin = 8;                          // low powers the drivers; or noPin
const uint8_t coilPin = 11;                           // high is on. Pull it down, as it floats during a start
const ServoPulses servo = {0, 0};                     // for a servo on coilPin, such as {2000, 1000}
const Switch xSwitch = {9, -1, -2.0, LOW};
const Switch ySwitch = {10, -1, -2.0, LOW};

// Sensors, behind four 16-way multiplexers. For a matrix with an 8-way one for its files and another for its ranks,
// give six address pins and one enable pin, as boards/pilotchess.h does.
const uint8_t muxAddressPins[] = {A0, A1, A2, A3};    // the lowest bit first; the first three choose the file
const uint8_t muxEnablePins[] = {4, 7, A4, A5};       // low selects one
const uint8_t muxSignalPin = 12;                      // shared; a piece pulls it low
const char muxFiles[] = "abcdefgh";                   // on channels 0 to 7
const uint8_t muxRanks[8] = {1, 2, 3, 4, 5, 6, 7, 8}; // on each eight channels in turn
const unsigned int muxSettleMicroseconds = 20;        // for the pull-up to charge the wire

// Motion. The machine file gives the speed and the acceleration of each move.
const bool coreXY = false;
const float stepsPerMM = 40.0;    // a 20-tooth GT2 pulley at eighth steps
const bool onlyEightWays = false; // true: a move goes diagonally and then along an axis
const float homingSpeedMMS = 40.0;
const float homingAccelerationMMS2 = 700.0;
const float homingRangeMM = 650.0; // more than the longer axis
const float pullOffMM = 2.0;       // from both switches, after homing
const float backOffMM = 10.0;      // from a Y switch that is met too early

// The coil switches itself off after either time.
const unsigned long coilMaxOnMS = 30000;
const unsigned long coilMaxIdleMS = 2000; // with the head at rest; more than magnet.grab_ms
