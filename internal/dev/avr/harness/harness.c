// An ATmega328P in simavr, wired to two stepper drivers, two switches, a coil or a servo, and multiplexers.
//
//   harness FIRMWARE.elf  STEP DIRECTION (twice)  COIL  PIN LEVEL KA KB LIMIT (twice)  BITS ADDRESS... ENABLE...  SIGNAL
//
// Pins have their Arduino numbers. A motor counts up while its direction pin is high, and a switch's pin is at LEVEL
// while KA * a + KB * b >= LIMIT, for the motors' counts a and b. There are BITS address pins, and as many enable pins
// as it then takes to reach 64 sensors.
//
//   Input, a line each                                    Output, a line each, after the time in microseconds
//   send BYTE    to the serial port                       sent BYTE
//   reeds BITS   by multiplexer and channel               step A B
//   hurry 0|1    1: outrun the clock while motors turn    coil 0|1
//   reset 0
#include <inttypes.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <avr_adc.h>
#include <avr_extint.h>
#include <avr_ioport.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>

enum { CYCLES_PER_US = 16, SLICE_US = 8000, BYTE_US = 200, TURNING_US = 30000 };
enum { A0 = 14, A6 = 20, PINS = 22, MIN_ARGUMENTS = 26 };

static struct { long step, direction, count; } motors[2];
static struct { long pin, level, ka, kb, limit; } switches[2];
static long coil_pin, address_bits, address_pins[6], enable_pins[4], signal_pin;

static avr_t *avr;
static FILE *events;
static bool levels[A6], hurry;
static int inputs[PINS]; // -1 until driven
static uint64_t reeds, stepped_us;
static uint8_t serial[4096];
static size_t serial_in, serial_out;

static uint64_t now_us(void) { return avr->cycle / CYCLES_PER_US; }

static char port_of(long pin) { return pin < 8 ? 'D' : pin < A0 ? 'B' : 'C'; }

static int bit_of(long pin) { return (int)(pin < 8 ? pin : pin < A0 ? pin - 8 : pin - A0); }

static avr_irq_t *pin_irq(long pin) { return avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port_of(pin)), bit_of(pin)); }

// drive sets an input. simavr is also told that it is driven, or a write to its port would apply the pull-up again.
static void drive(long pin, bool high) {
  static uint8_t masks[3] = {0}, values[3] = {0};
  if (inputs[pin] == high) {
    return;
  }
  inputs[pin] = high;
  if (pin >= A6) {
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, (int)(ADC_IRQ_ADC0 + pin - A0)), high ? 5000 : 0);
    return;
  }
  const int port = port_of(pin) - 'B', mask = 1 << bit_of(pin);
  masks[port] |= mask;
  values[port] = high ? values[port] | mask : values[port] & ~mask;
  avr_ioport_external_t external = {.name = port_of(pin), .mask = masks[port], .value = values[port]};
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port_of(pin)), &external);
  avr_raise_irq(pin_irq(pin), high);
}

static void drive_inputs(void) {
  int channel = 0;
  bool closed = false;
  for (int i = 0; i < address_bits; i++) {
    channel |= levels[address_pins[i]] << i;
  }
  for (int mux = 0; mux < 64 >> address_bits; mux++) {
    closed = closed || (!levels[enable_pins[mux]] && ((reeds >> ((mux << address_bits) + channel)) & 1));
  }
  drive(signal_pin, !closed);
  for (int i = 0; i < 2; i++) {
    const bool pressed = switches[i].ka * motors[0].count + switches[i].kb * motors[1].count >= switches[i].limit;
    drive(switches[i].pin, pressed == switches[i].level);
  }
}

static void on_output(avr_irq_t *irq, uint32_t value, void *parameter) {
  (void)irq;
  const long pin = *(const long *)parameter;
  const bool high = value & 1;
  if (levels[pin] == high) {
    return;
  }
  levels[pin] = high;
  if (pin == coil_pin) {
    fprintf(events, "%" PRIu64 " coil %d\n", now_us(), high);
  }
  for (int i = 0; i < 2; i++) {
    if (pin == motors[i].step && high) {
      motors[i].count += levels[motors[i].direction] ? 1 : -1;
      stepped_us = now_us();
      fprintf(events, "%" PRIu64 " step %ld %ld\n", stepped_us, motors[0].count, motors[1].count);
    }
  }
  drive_inputs();
}

static void on_serial(avr_irq_t *irq, uint32_t value, void *parameter) {
  (void)irq;
  (void)parameter;
  fprintf(events, "%" PRIu64 " sent %" PRIu32 "\n", now_us(), value);
}

static void skip_sleep(avr_t *sleeper, avr_cycle_count_t cycles) {
  (void)sleeper;
  (void)cycles;
}

static void reset(void) {
  uint32_t flags = 0; // no echo on the console, and no pause when the firmware polls
  avr_reset(avr);
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_extint_set_strict_lvl_trig(avr, 0, 0); // or simavr looks at pins 2 and 3 in every cycle that they are low
  avr_extint_set_strict_lvl_trig(avr, 1, 0);
  memset(inputs, -1, sizeof inputs);
  for (long pin = 0; pin < A6; pin++) {
    avr_raise_irq(pin_irq(pin), 0);
  }
  drive_inputs();
}

static void dispatch(const char *line) {
  char name[8];
  uint64_t value;
  if (sscanf(line, "%7s %" SCNu64, name, &value) != 2) {
    exit(2);
  } else if (strcmp(name, "send") == 0) {
    serial[serial_in++ % sizeof serial] = (uint8_t)value;
  } else if (strcmp(name, "reeds") == 0) {
    reeds = value;
  } else if (strcmp(name, "hurry") == 0) {
    hurry = value;
  } else {
    reset();
  }
}

// read_input returns false at the end of the input.
static bool read_input(void) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  char line[64];
  while (poll(&input, 1, 0) > 0) {
    if (!fgets(line, sizeof line, stdin)) {
      return false;
    }
    dispatch(line);
  }
  return true;
}

// keep_time sleeps off what is left of a slice. Time that was lost is never made up, or the firmware's time-outs
// would run ahead of the host's.
static void keep_time(void) {
  static int64_t began_us;
  struct timespec clock;
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const int64_t ended_us = clock.tv_sec * INT64_C(1000000) + clock.tv_nsec / 1000;
  int64_t spare_us = began_us + SLICE_US - ended_us;
  if (spare_us < 0 || (hurry && now_us() - stepped_us < TURNING_US)) {
    spare_us = 0;
  } else {
    nanosleep(&(struct timespec){.tv_nsec = spare_us * 1000}, NULL);
  }
  began_us = ended_us + spare_us;
}

static long next_number(char ***arguments) { return strtol(*(*arguments)++, NULL, 10); }

static void watch(long *pin, char ***arguments) {
  *pin = next_number(arguments);
  avr_irq_register_notify(pin_irq(*pin), on_output, pin);
}

static void wire(char **arguments) {
  for (int i = 0; i < 2; i++) {
    watch(&motors[i].step, &arguments);
    watch(&motors[i].direction, &arguments);
  }
  watch(&coil_pin, &arguments);
  for (int i = 0; i < 2; i++) {
    switches[i].pin = next_number(&arguments);
    switches[i].level = next_number(&arguments);
    switches[i].ka = next_number(&arguments);
    switches[i].kb = next_number(&arguments);
    switches[i].limit = next_number(&arguments);
  }
  address_bits = next_number(&arguments);
  for (int i = 0; i < address_bits; i++) {
    watch(&address_pins[i], &arguments);
  }
  for (int i = 0; i < 64 >> address_bits; i++) {
    watch(&enable_pins[i], &arguments);
  }
  signal_pin = next_number(&arguments);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_serial, NULL);
}

int main(int count, char **arguments) {
  static elf_firmware_t firmware;
  events = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO); // simavr prints there
  setvbuf(stdin, NULL, _IONBF, 0);    // so that poll sees all that is unread
  if (count < MIN_ARGUMENTS || elf_read_firmware(arguments[1], &firmware) != 0) {
    fputs("harness: give a firmware and its wiring\n", stderr);
    return 2;
  }
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr->frequency = CYCLES_PER_US * 1000000;
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr->sleep = skip_sleep;
  wire(arguments + 2);
  reset();
  poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1); // for the reeds, or the first scan is torn

  avr_irq_t *receiver = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT);
  for (uint64_t received_us = 0; read_input(); keep_time()) {
    for (const uint64_t end_us = now_us() + SLICE_US; now_us() < end_us;) {
      if (serial_out < serial_in && now_us() - received_us >= BYTE_US) {
        avr_raise_irq(receiver, serial[serial_out++ % sizeof serial]);
        received_us = now_us();
      }
      const int state = avr_run(avr);
      if (state == cpu_Done || state == cpu_Crashed) {
        fputs("harness: the firmware has crashed\n", stderr);
        return 1;
      }
    }
    fflush(events);
  }
  return 0;
}
