// Settings for the Nano build of RONITERVO/Automatic-Chessboard. Copy this file over settings.h.
// The figures are that project's, but for those marked as assumed.
#pragma once

#include "wiring.h"

const bool hasGantry = true;
const bool hasReeds = true;
const long baud = 115200;

// Pins
const Motor motors[2] = {{5, 4, LOW}, {3, 2, HIGH}}; // its black motor, and its white one
const uint8_t enablePin = noPin;
const uint8_t coilPin = 6;
const ServoPulses servo = {0, 0};
const Switch xSwitch = {11, -1, 0.0, LOW};   // 871 steps from the e-file
const Switch ySwitch = {A6, +1, 276.9, LOW}; // 354 steps from the sixth rank
const uint8_t muxAddressPins[] = {A3, A2, A1, A0};
const uint8_t muxEnablePins[] = {13, 9, 8, 7};
const uint8_t muxSignalPin = 12;
const char muxFiles[] = "abcdefgh";
const uint8_t muxRanks[8] = {2, 1, 8, 7, 6, 5, 4, 3};
const unsigned int muxSettleMicroseconds = 20;

// Motion
const bool coreXY = true;
const float stepsPerMM = 188 / 37.5;
const bool onlyEightWays = true; // at full steps, this frame loses steps in any other direction
const float homingSpeedMMS = 96.0;
const float homingAccelerationMMS2 = 2000.0; // assumed
const float homingRangeMM = 337.5;
const float pullOffMM = 4.0; // assumed
const float backOffMM = 37.5;

const unsigned long coilMaxOnMS = 30000;
const unsigned long coilMaxIdleMS = 2000; // assumed
