// Settings for CodingFactoryT/PilotChess-Automatic-Chess-Board, on an Uno. Copy this file over settings.h.
// The figures are that project's, but for those marked as assumed.
#pragma once

#include "wiring.h"

const bool hasGantry = true;
const bool hasReeds = true;
const long baud = 115200;

// Pins
const Motor motors[2] = {{2, 5, LOW}, {3, 6, LOW}}; // its right motor, and its left one
const uint8_t enablePin = 8;
const uint8_t coilPin = 11;
const ServoPulses servo = {750, 1575}; // 20 and 100 degrees
const Switch xSwitch = {9, -1, 0.0, HIGH};
const Switch ySwitch = {10, -1, 0.0, HIGH};
const uint8_t muxAddressPins[] = {4, 7, 12, A0, A1, A2}; // the columns' multiplexer, and the rows'
const uint8_t muxEnablePins[] = {13};
const uint8_t muxSignalPin = A3;
const char muxFiles[] = "badcfegh";
const uint8_t muxRanks[8] = {4, 5, 6, 2, 8, 1, 7, 3};
const unsigned int muxSettleMicroseconds = 100;

// Motion
const bool coreXY = true;
const float stepsPerMM = 10.18;
const bool onlyEightWays = false;
const float homingSpeedMMS = 29.0;
const float homingAccelerationMMS2 = 59.0;
const float homingRangeMM = 380.0; // assumed
const float pullOffMM = 3.0;       // assumed
const float backOffMM = 30.0;

const unsigned long coilMaxOnMS = 30000;  // assumed
const unsigned long coilMaxIdleMS = 2000; // assumed
