package sketch

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lodestone/plugins/motion"
)

// options hands out each value once, so that those left over are the unknown ones. It keeps the first error.
type options struct {
	values map[string]string
	err    error
}

func (o *options) fail(key, format string, args ...any) {
	if o.err == nil {
		o.err = fmt.Errorf("backend.options.%s %s", key, fmt.Sprintf(format, args...))
	}
}

func (o *options) take(key string) string {
	value := o.values[key]
	delete(o.values, key)
	return value
}

func (o *options) number(key string, fallback float64) float64 {
	text := o.take(key)
	if text == "" {
		return fallback
	}
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(math.Abs(n) <= 1e6) {
		o.fail(key, "is %.40q: it must be a number, up to a million", text)
		return fallback
	}
	return n
}

func (o *options) flag(key string) bool {
	text := o.take(key)
	if text != "" && text != "true" && text != "false" {
		o.fail(key, "is %.40q: it must be true or false", text)
	}
	return text == "true"
}

func (o *options) lineEnd() string {
	end := cmp.Or(o.take("line_end"), "\n")
	if !slices.Contains([]string{"\n", "\r", "\r\n"}, end) {
		o.fail("line_end", `is %.40q: it must be "\n", "\r" or "\r\n"`, end)
	}
	return end
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// line reads one line of text, which may hold the named placeholders.
func (o *options) line(key string, names ...string) string {
	text := strings.TrimSpace(o.take(key))
	if strings.ContainsAny(text, "\r\n") {
		o.fail(key, "must be one line")
	}
	for _, found := range placeholder.FindAllString(text, -1) {
		if !slices.Contains(names, strings.Trim(found, "{}")) {
			o.fail(key, "holds %s, which has no meaning there", found)
		}
	}
	return text
}

func (o *options) command(key string, placeholders ...string) command {
	c := command{text: o.line(key, placeholders...), reply: o.pattern(key + "_reply")}
	if !c.exists() && c.reply != nil {
		o.fail(key+"_reply", "is the answer to %s, which is missing", key)
	}
	return c
}

// pattern returns nil for an option that is not given.
func (o *options) pattern(key string) *pattern {
	const number = `[-+]?[0-9]*\.?[0-9]+`
	text := o.line(key, "x", "y")
	if xs, ys := strings.Count(text, "{x}"), strings.Count(text, "{y}"); xs != ys || xs > 1 {
		o.fail(key, "must hold {x} and {y} once each, or neither")
	}
	if text != "" && strings.Trim(text, "* ") == "" {
		o.fail(key, "matches every line")
	}
	if text == "" || o.err != nil {
		return nil
	}
	expression, err := regexp.Compile("^" + strings.NewReplacer(
		`\*`, `.*?`, `\{x\}`, `(?P<x>`+number+`)`, `\{y\}`, `(?P<y>`+number+`)`,
	).Replace(regexp.QuoteMeta(text)) + "$")
	if err != nil {
		o.fail(key, "is not plain text: %v", err)
		return nil
	}
	return &pattern{text, expression}
}

// pattern matches a whole line. In its text * is anything, and {x} and {y} are the head's place. Nil matches nothing.
type pattern struct {
	text       string
	expression *regexp.Regexp
}

func (p *pattern) matches(line string) bool { return p != nil && p.expression.MatchString(line) }

func (p *pattern) hasPlace() bool { return p != nil && p.expression.NumSubexp() > 0 }

// place reads a line that matches, in the firmware's units.
func (p *pattern) place(line string) motion.Point {
	found := p.expression.FindStringSubmatch(line)
	x, _ := strconv.ParseFloat(found[p.expression.SubexpIndex("x")], 64)
	y, _ := strconv.ParseFloat(found[p.expression.SubexpIndex("y")], 64)
	return motion.Point{X: x, Y: y}
}
