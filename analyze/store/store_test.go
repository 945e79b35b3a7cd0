package store

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func fill(s *Store) map[string][]string {
	random := rand.New(rand.NewPCG(1, 2))
	writers := []*Writer{s.NewWriter(), s.NewWriter()}
	want := map[string][]string{}
	for i := range 60_000 {
		key := fmt.Sprint("key", random.IntN(20_000))
		if i%10 == 0 {
			key = "hot"
		}
		payload := fmt.Sprint(i, strings.Repeat("x", random.IntN(400)))
		writers[i%2].Add(NewKey(key[0], key[1:]), []byte(payload))
		want[key] = append(want[key], payload)
	}
	return want
}

func TestGroupsAreTheSameWithAnyBudget(t *testing.T) {
	for _, budget := range []int64{0, 10 << 20, 1 << 30} {
		dir := t.TempDir()
		t.Setenv("TMPDIR", dir)
		pool := NewPool(budget, 1, func(err error) { t.Error(err) })
		s := New(pool)
		want, got := fill(s), map[string][]string{}
		if spilled := s.writers[0].file != nil; spilled != (budget < 1<<30) {
			t.Errorf("budget %d: spilled = %v", budget, spilled)
		}
		var r Reader
		for partition := range pool.Partitions() {
			err := r.Drain(s, partition, func(key []byte, payloads [][]byte) {
				if got[string(key)] != nil {
					t.Errorf("key %s came in two groups", key)
				}
				for _, p := range payloads {
					got[string(key)] = append(got[string(key)], string(p))
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		sameSet := func(a, b []string) bool {
			return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
		}
		if !maps.EqualFunc(got, want, sameSet) {
			t.Errorf("budget %d: the groups differ from what was added", budget)
		}
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
		pool.Close()
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("budget %d: %s was left behind", budget, left[0].Name())
		}
	}
}

func TestKeysWithOneHashStayApart(t *testing.T) {
	pool := NewPool(1<<20, 1, func(err error) { t.Error(err) })
	defer pool.Close()
	s := New(pool)
	w := s.NewWriter()
	for _, key := range []Key{{'a', "1", 0}, {'a', "1", 0}, {'a', "2", 0}, {'b', "2", 0}, {'b', "21", 0}, {'b', "2", 0}} {
		w.Add(key, []byte("1"))
	}
	got := map[string]int{}
	if err := new(Reader).Scan(s, 0, func(key []byte, payloads [][]byte) { got[string(key)] = len(payloads) }); err != nil {
		t.Fatal(err)
	}
	if want := map[string]int{"a1": 2, "a2": 1, "b2": 2, "b21": 1}; !maps.Equal(got, want) {
		t.Errorf("groups %v, want %v", got, want)
	}
}

func TestAFailureToSpillIsReported(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("TMPDIR is not used")
	}
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "missing"))
	var err error
	pool := NewPool(0, 1, func(cause error) { err = cause })
	defer pool.Close()
	fill(New(pool))
	if err == nil || !strings.Contains(err.Error(), "--memory") {
		t.Errorf("got %v, want the cause and the next step", err)
	}
}
