// Firmware for a self-moving chessboard on an Arduino Uno or Nano: two steppers, a coil or a servo, and 64 sensors.
// Fit settings.h to your board. Lodestone's `sketch` backend speaks this protocol with no options.
//
//   Command               Reply
//   go X Y SPEED ACCEL    at X Y     on arrival. Millimetres and seconds, along a straight line from rest to rest
//   home                  at X Y     once both switches are found
//   zero                  ok         the head is at (0, 0), for a board with no switches
//   on, off               ok         the magnet. The host waits for a servo to swing
//   scan                  a reading, as is also sent unasked at each change and every second
//   !                     stopped    acts at once, with no line end, and switches the coil off
//
// Nothing is queued, so no move can wait behind a stop. A command that fails gets `error` and the cause. After a
// start, a stop or the coil's time-out, `go` and `on` fail until `home` or `zero`.

#include <avr/sleep.h>
#include <avr/wdt.h>

#include "settings.h"

#include "coil.h"
#include "reeds.h"
#include "steppers.h"

static bool placed; // the head is where we think it is
static bool busy;   // a command is moving the head
static bool halted; // and has been told to stop

static void dispatch(char *line);

static void halt() {
  coil::set(false);
  steppers::stop();
  placed = false;
  halted = true;
}

static void fail(const __FlashStringHelper *cause) {
  Serial.print(F("error "));
  Serial.println(cause);
}

static void readSerial() {
  static char line[64];
  static uint8_t length;
  static bool tooLong;
  while (Serial.available() > 0) {
    const char c = Serial.read();
    if (c == '!') {
      halt();
      Serial.println(F("stopped"));
      length = 0;
      tooLong = false;
    } else if (c == '\n' || c == '\r') {
      const bool whole = !tooLong;
      line[length] = '\0';
      length = 0;
      tooLong = false;
      if (whole) {
        dispatch(line);
      } else {
        fail(F("the line is too long"));
      }
    } else if (length < sizeof line - 1) {
      line[length++] = c;
    } else {
      tooLong = true;
    }
  }
}

// poll does all that must go on during a move, and then sleeps until the next interrupt.
static void poll() {
  wdt_reset();
  readSerial();
  reeds::poll();
  if (coil::overdue(steppers::moving())) {
    halt();
    fail(F("the coil was on for too long"));
  }
  sleep_mode();
}

static bool analogueOnly(uint8_t pin) { return pin == A6 || pin == A7; }

static void pullUp(const Switch &limit) {
  if (!analogueOnly(limit.pin)) {
    pinMode(limit.pin, INPUT_PULLUP);
  }
}

// closed looks several times, as the motors' wires put spikes on a switch's.
static bool closed(const Switch &limit) {
  for (uint8_t look = 0; look < 4; look++) {
    const bool high = analogueOnly(limit.pin) ? analogRead(limit.pin) > 512 : digitalRead(limit.pin) == HIGH;
    if (high != (limit.level == HIGH)) {
      return false;
    }
    delayMicroseconds(200);
  }
  return true;
}

// run moves by so many millimetres, or until a condition holds.
template <typename Condition> static void run(float dx, float dy, float speed, float acceleration, Condition until) {
  if (halted || until()) {
    return;
  }
  steppers::start(dx, dy, speed, acceleration);
  while (steppers::moving()) {
    if (until()) {
      steppers::stop();
      delay(20); // for the switch to stop bouncing
    }
    poll();
  }
}

static bool never() { return false; }

static void sayPlace() {
  Serial.print(F("at "));
  Serial.print(steppers::x());
  Serial.print(' ');
  Serial.println(steppers::y());
}

static void go(float x, float y, float speed, float acceleration) {
  if (onlyEightWays) {
    const float dx = x - steppers::x(), dy = y - steppers::y();
    const float diagonal = min(fabs(dx), fabs(dy));
    run(copysign(diagonal, dx), copysign(diagonal, dy), speed, acceleration, never);
  }
  run(x - steppers::x(), y - steppers::y(), speed, acceleration, never);
  if (!halted) {
    sayPlace();
  }
}

// home finds the X switch and then the Y switch. On some frames the Y switch stands in the way of the first search,
// so the head backs away from it whenever it closes.
static void home() {
  const auto xClosed = [] { return closed(xSwitch); };
  const auto yClosed = [] { return closed(ySwitch); };
  const auto eitherClosed = [] { return closed(xSwitch) || closed(ySwitch); };
  coil::set(false);
  placed = false;
  run(xSwitch.side * homingRangeMM, 0, homingSpeedMMS, homingAccelerationMMS2, eitherClosed);
  if (yClosed()) {
    run(0, -ySwitch.side * backOffMM, homingSpeedMMS, homingAccelerationMMS2, never);
    if (!halted && yClosed()) {
      return fail(F("the Y switch does not open"));
    }
    run(xSwitch.side * homingRangeMM, 0, homingSpeedMMS, homingAccelerationMMS2, xClosed);
  }
  if (!halted && !xClosed()) {
    return fail(F("the X switch was not found"));
  }
  run(0, ySwitch.side * homingRangeMM, homingSpeedMMS, homingAccelerationMMS2, yClosed);
  if (!halted && !yClosed()) {
    return fail(F("the Y switch was not found"));
  }
  steppers::place(xSwitch.atMM, ySwitch.atMM);
  run(-xSwitch.side * pullOffMM, -ySwitch.side * pullOffMM, homingSpeedMMS, homingAccelerationMMS2, never);
  if (halted) {
    return;
  }
  if (eitherClosed()) {
    return fail(F("a switch does not open"));
  }
  placed = true;
  sayPlace();
}

// readNumbers reads a text that is exactly so many numbers.
static bool readNumbers(char *text, float *numbers, uint8_t count) {
  for (uint8_t i = 0; i < count; i++) {
    const char *start = text;
    numbers[i] = strtod(start, &text);
    if (text == start || !isfinite(numbers[i])) {
      return false;
    }
  }
  return *text == '\0';
}

static void dispatchGo(char *arguments) {
  float n[4];
  if (!readNumbers(arguments, n, 4) || n[2] <= 0 || n[3] <= 0) {
    fail(F("write go X Y SPEED ACCEL"));
  } else if (fabs(n[0]) > homingRangeMM || fabs(n[1]) > homingRangeMM) {
    fail(F("that is beyond the frame"));
  } else {
    go(n[0], n[1], n[2], n[3]);
  }
}

static void dispatchGantry(char *line) {
  const bool isGo = strncmp(line, "go ", 3) == 0;
  if (strcmp(line, "home") == 0) {
    home();
  } else if (strcmp(line, "zero") == 0) {
    steppers::place(0, 0);
    placed = true;
    Serial.println(F("ok"));
  } else if (!isGo && strcmp(line, "on") != 0) {
    fail(F("unknown command"));
  } else if (!placed) {
    fail(F("send home or zero first"));
  } else if (isGo) {
    dispatchGo(line + 3);
  } else {
    coil::set(true);
    Serial.println(F("ok"));
  }
}

static void dispatch(char *line) {
  if (*line == '\0') {
    return;
  }
  if (strcmp(line, "scan") == 0) {
    reeds::report();
  } else if (strcmp(line, "off") == 0) {
    coil::set(false);
    Serial.println(F("ok"));
  } else if (!hasGantry) {
    fail(F("there is no gantry"));
  } else if (busy) {
    fail(F("the head is moving"));
  } else {
    busy = true;
    halted = false;
    dispatchGantry(line);
    busy = false;
  }
}

void setup() {
  wdt_enable(WDTO_1S); // a hang ends in a restart, with the coil off
  if (hasGantry) {
    coil::begin();
    steppers::begin();
    pullUp(xSwitch);
    pullUp(ySwitch);
  }
  reeds::begin();
  set_sleep_mode(SLEEP_MODE_IDLE);
  Serial.begin(baud);
  Serial.println(F("lodestone firmware 1"));
}

void loop() { poll(); }
