package logs

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/retrylens/retrylens/ingest/event"
)

// statements are lines of every form that a stencil must be made for.
var statements = []string{
	`{"time":"2024-03-14T09:00:00.028Z","level":"DEBUG","logger":"db","msg":"query executed","requestId":"r1","sql":"a \"b\"","rows":3,"hit":true,"durationMs":18}`,
	`{"time":"2024-03-14T09:00:00.028Z","msg":"Loaded cart 17 with 2 items","requestId":"r1"}`,
	`{"ts":1710406800.028,"host":"web-1","pid":7,"msg":"call failed","traceId":"t1","order":"O1","url":"https://pay/v1?a=1","method":"GET","attempt":1,"error":"timeout","elapsed":1.5,"backoff":20}`,
	`{"@timestamp":"2024-03-14T18:00:00+09:00","http":{"request":{"id":"r1","method":"POST"},"response":{"status_code":200}},"url":{"path":"/v2/7"},"amount":1.50,"idempotencyKey":"k1","event":{"duration":21000000}}`,
	`{"time":1710406800028,"msg":"will retry","thread":"t-1","dependency":"pay","attempt":2,"status":429,"retryAfter":1,"waitMs":120,"sku":"S1"}`,
	`{"time":"2024-03-14 09:00:00.028","pod":"web-1","thread":"t-1","requestId":"r1","traceId":"t1","orderId":"O1","chargeId":"c1","total":19.5,"method":"POST","path":"/v2/7","status":201}`,
	`time=2024-03-14T18:00:00.027+09:00 level=INFO msg="call finished" request_id=r1 user="a b" method=GET path=/v2/7 attempt=1 status=200 duration=21ms`,
	`level=INFO msg="Loaded cart 17" request_id=r1 rows=3`,
	`2024-03-14T09:00:00.027Z  WARN 1 --- [shop] [  exec-1] c.e.Client   : call finished. requestId=r1, method=GET, path=/v2/7, attempt=1, elapsedMs=21`,
	`2024-03-14 09:00:00,027 INFO [main] shop.db - query executed requestId=r1 rows=3`,
	`2024-03-14 09:00:00,027 INFO {"msg":"call","requestId":"r1","attempt":1,"status":200}`,
}

var (
	valuePattern = regexp.MustCompile(`":\s*"((?:[^"\\]|\\.)*)"|":\s*([\w.-]+)|="([^"]*)"|=([^\s,]+)|\b(\d+|INFO|WARN|ERROR)\b`)
	otherValues  = rapid.SampledFrom([]string{
		"", "-", "0", "0000", "7", "45", "-1", "1.5", "0.2", "1e3", "250000", "9000000000", "15ms", "2 s", "null", "true", "false", "unknown", "INFO", "WARN",
		"r2", "'r2'", "desc", "0af", "nu-1", "x.", "x:", "a b", "a=b", "a,b=1", "[a]", "<a>", "{a", "(a", "a)", "a;", "%20", "결제", `a\"b`, `a\\`, `\u0041`, `\`, `"`, "a\tb",
		"/", "/a?b=1", "/a#b", "a/b", "http://", "http://h", "https://u:p@h:443/a", "POST /a 503", "pay.example.com", "web-2", "h:80", "1,200 KRW", "$5",
		"2024-03-14T09:00:59Z", "2024-03-14T09:01:00.5Z", "01/02/2024 10:00:00", "1710406800", "Thu, 14 Mar 2024 09:00:30 GMT",
		"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01", strings.Repeat("long ", 30),
		"retrying in 4s", "cart 3 failed", "order 3 status: 503", `cart 3 {\"status\":503}`, `cart 3\njava.net.ConnectException`, "GET /a 200",
	})
	contexts = rapid.SampledFrom([]*Context{
		nil, nil, nil, {Time: 1710406800_500_000_000, Resolution: time.Microsecond}, {Caller: "shop", Instance: "pod-1", TraceID: "t9", ID: "1"},
		{Pairs: []Pair{{"status", "503"}}},
	})
)

// vary replaces up to two values of a record, or damages it.
func vary(t *rapid.T, record string) string {
	for range rapid.IntRange(0, 2).Draw(t, "changes") {
		values := valuePattern.FindAllStringSubmatchIndex(record, -1)
		if len(values) == 0 || rapid.IntRange(0, 7).Draw(t, "damaged") == 7 {
			return damage(t, record)
		}
		at := values[rapid.IntRange(0, len(values)-1).Draw(t, "which")][2:]
		for at[0] < 0 {
			at = at[2:]
		}
		record = record[:at[0]] + otherValues.Draw(t, "value") + record[at[1]:]
	}
	return record
}

// learner is a parser that makes stencils without delay.
type learner struct {
	*Parser
	sink collector
}

func newLearner() *learner {
	l := new(learner)
	l.Parser = NewParser(Options{}, &l.sink)
	l.skims = true
	return l
}

// compare has l read record often enough to use a stencil for it, and fails if that ever
// gives something else than a new parser, which has the library read any JSON.
func (l *learner) compare(t rapid.TB, record string, ctx *Context) {
	wantVerdict, want := read(Options{}, record, ctx)
	for range 3 {
		l.stencils.tutor.debt = 0
		buffer := []byte(record)
		verdict := l.Parse(buffer, event.Pos{}, ctx)
		if got := l.sink.take(); verdict != wantVerdict || got != want {
			t.Fatalf("%s\ngot  %d%s\nwant %d%s", record, verdict, got, wantVerdict, want)
		}
		clear(buffer)
	}
	text := record + "\r\nlevel=info" + strings.Repeat(" ", overrun)
	var known Known
	if rest, _ := l.ParseKnown(text, event.Pos{}, &known); rest != text {
		line, after, _ := strings.Cut(text, "\n")
		wantVerdict, want = read(Options{}, line, nil)
		if got := l.sink.take(); rest != after || wantVerdict == Unreadable || known[wantVerdict].Count != 1 || got != want {
			t.Fatalf("%s\nknown: %v, rest %q%s\nwant %d%s", line, known, rest, got, wantVerdict, want)
		}
	}
}

// fits reports whether a stencil does: only a record that none fits reaches the tutor.
func (l *learner) fits(record string) bool {
	l.stencils.tutor.debt = 0
	l.Parse([]byte(record), event.Pos{}, nil)
	l.sink.take()
	return l.stencils.tutor.debt == 0
}

func TestStatementsGetStencils(t *testing.T) {
	for _, record := range statements {
		l := newLearner()
		l.compare(t, record, nil)
		if other := strings.NewReplacer("r1", "r2", "/7", "/88", "17", "18", ":00.0", ":07.0").Replace(record); !l.fits(other) {
			t.Errorf("no stencil fits %s", other)
		}
		// Once an id has had two widths, any will do.
		l.compare(t, strings.ReplaceAll(record, "r1", "r22"), nil)
		if other := strings.ReplaceAll(record, "r1", "r333"); !l.fits(other) {
			t.Errorf("no stencil fits %s", other)
		}
	}
}

func TestKnownLinesCanBeCutAnywhere(t *testing.T) {
	l := newLearner()
	for _, record := range statements {
		l.compare(t, record, nil)
	}
	for _, record := range statements {
		for end := range record {
			if rest, _ := l.ParseKnown(record[:end], event.Pos{}, new(Known)); rest != record[:end] {
				t.Errorf("read %s", record[:end])
			}
		}
	}
}

// No byte in place of one of a line's own, such as a backslash at the end of an id, gets past its stencil.
func TestEveryByteOfAStencilIsChecked(t *testing.T) {
	for _, record := range statements {
		for i := range record {
			l := newLearner()
			l.compare(t, record, nil)
			for _, c := range []string{`\`, `"`, "'", " ", "\xa2"} {
				l.compare(t, record[:i]+c+record[i+1:], nil)
			}
		}
	}
}

// What a parser has learned from earlier records, of any format, never shows in an event.
func TestEventsDoNotDependOnEarlierRecords(t *testing.T) {
	all := examples(t)
	rapid.Check(t, func(t *rapid.T) {
		l := newLearner()
		for _, record := range []string{rapid.SampledFrom(statements).Draw(t, "statement"), rapid.SampledFrom(all).Draw(t, "example").record} {
			for range 12 {
				l.compare(t, vary(t, record), contexts.Draw(t, "context"))
			}
		}
	})
}

func TestEveryExampleSurvivesItsStencil(t *testing.T) {
	l := newLearner()
	for _, e := range examples(t) {
		l.compare(t, e.record, nil)
	}
}

func TestStencilsAreBoundedAndDroppedIfTheyDoNotPay(t *testing.T) {
	l, largest := newLearner(), 0
	for i := range term {
		l.compare(t, fmt.Sprintf(`{"service":"s%d","attempt":1,"status":200,"requestId":"r1"}`, i), nil)
		if largest = max(largest, l.stencils.size); l.stencils.size < largest {
			break
		}
	}
	if largest < maxStencilMemory || largest > maxStencilMemory+2*stencilSize || l.stencils.size >= largest {
		t.Errorf("%d bytes at most, %d in the end", largest, l.stencils.size)
	}
}

// The trie finds the longest run that fits, in whatever order the runs came.
func TestForks(t *testing.T) {
	word := rapid.StringMatching(`[ab]{0,4}(0123456789abcdef[ab]{0,2})?`)
	rapid.Check(t, func(t *rapid.T) {
		all, runs := stencils{records: deadEnd}, rapid.SliceOf(word).Draw(t, "runs")
		for _, run := range runs {
			all.add(&all.records, run, noHole).stencil = new(stencil)
		}
		for _, text := range append(runs, word.Draw(t, "text")) {
			want := -1
			for _, run := range runs {
				if strings.HasPrefix(text, run) {
					want = max(want, len(run))
				}
			}
			if s, length := all.match(all.records, text+string(padding[:]), 0); (s != nil) != (want >= 0) || s != nil && length != want {
				t.Fatalf("%q: length %d, want %d", text, length, want)
			}
		}
	})
}

// A run with wild bytes is found wherever it fits, beside runs that have other bytes there.
func TestForksWithWildBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all, runs := stencils{records: deadEnd}, rapid.SliceOf(rapid.StringMatching(`[ab\r]{3}`)).Draw(t, "runs")
		text, want := rapid.StringMatching(`[abc"]{3}`).Draw(t, "text"), false
		for _, run := range runs {
			all.add(&all.records, run, noHole).stencil = new(stencil)
			want = want || regexp.MustCompile(strings.ReplaceAll(run, "\r", `[^"]`)).MatchString(text)
		}
		if s, _ := all.match(all.records, text+string(padding[:]), 0); (s != nil) != want {
			t.Fatalf("found: %v", !want)
		}
	})
}

func TestDiffersInNumbers(t *testing.T) {
	text, digits := rapid.StringMatching(`(abcdefgh|[a12]){0,4}`), regexp.MustCompile(`\d+`)
	rapid.Check(t, func(t *rapid.T) {
		a := text.Draw(t, "a")
		renumbered := digits.ReplaceAllString(a, rapid.StringMatching(`[12]{0,3}`).Draw(t, "digits"))
		for _, b := range []string{text.Draw(t, "b"), renumbered} {
			if want := digits.ReplaceAllString(a, "#") == digits.ReplaceAllString(b, "#"); differsInNumbers(a, b) != want {
				t.Fatalf("%q and %q: want %v", a, b, want)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.record, uint(len(e.record)/2), uint(1), "7")
	}
	for _, record := range statements {
		f.Add(record, uint(len(record)-2), uint(1), "-")
	}
	f.Fuzz(func(t *testing.T, earlier string, at, width uint, patch string) {
		at %= uint(len(earlier) + 1)
		record := earlier[:at] + patch + earlier[at+width%(uint(len(earlier))-at+1):]
		Continues([]byte(earlier), []byte(record))
		l := newLearner()
		l.compare(t, earlier, nil)
		l.compare(t, record, nil)
		l.compare(t, earlier, nil)
		compareWithLibrary(t, l.Parser, record)
	})
}
