package shingles

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// plainGroups compares every pair.
func plainGroups(sets [][]uint64, threshold float64) (groups [][]Member) {
	labels, scores := make([]int, len(sets)), make([]float64, len(sets))
	for i, a := range sets {
		labels[i] = i
		for j, b := range sets[:i] {
			common := len(slices.DeleteFunc(slices.Clone(a), func(item uint64) bool { return !slices.Contains(b, item) }))
			if score := float64(common) / float64(len(a)+len(b)-common); score >= threshold {
				scores[i], scores[j] = max(scores[i], score), max(scores[j], score)
				low, high := min(labels[i], labels[j]), max(labels[i], labels[j])
				for k := range i + 1 {
					if labels[k] == high {
						labels[k] = low
					}
				}
			}
		}
	}
	for label := range sets {
		var group []Member
		for i := range sets {
			if labels[i] == label && scores[i] > 0 {
				group = append(group, Member{Set: i, Score: scores[i]})
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

func TestGroupsEqualTheirTwin(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		sets, items := make([][]uint64, r.IntN(120)), uint64(10+r.IntN(500))
		for i := range sets {
			set, more := slices.Clone(sets[r.IntN(i+1)]), r.IntN(4)
			if r.IntN(8) == 0 {
				set, more = nil, r.IntN(30)
			}
			set = slices.DeleteFunc(set, func(uint64) bool { return r.IntN(15) == 0 })
			for range more {
				set = append(set, r.Uint64N(items))
			}
			slices.Sort(set)
			sets[i] = slices.Compact(set)
		}
		threshold := []float64{0.05, 0.3, 0.5, 2.0 / 3, 0.7, 0.8, 0.9, 1}[r.IntN(8)]
		got, err := Groups(t.Context(), sets, threshold)
		if want := plainGroups(sets, threshold); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d, at %v (%v):\n got %v\nwant %v", seed, threshold, err, got, want)
		}
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Groups(ctx, [][]uint64{{1}, {1}}, 1); err == nil {
		t.Error("there is no error")
	}
}

// BenchmarkCrowds has one form letter, copied exactly, signed, signed with
// common names, or with slips of its own in each copy.
func BenchmarkCrowds(b *testing.B) {
	for _, kind := range []string{"same", "signed", "named", "edited"} {
		for _, n := range []int{5000, 50000} {
			r, sets := rand.New(rand.NewPCG(1, 1)), make([][]uint64, n)
			for i := range sets {
				for item := range uint64(100) {
					sets[i] = append(sets[i], item)
				}
				for place := range 3 {
					switch at := r.IntN(98); kind {
					case "signed":
						sets[i] = append(sets[i], r.Uint64())
					case "named":
						sets[i] = append(sets[i], uint64(1000*(place+1)+r.IntN(300)))
					case "edited":
						copy(sets[i][at:], []uint64{r.Uint64(), r.Uint64(), r.Uint64()})
					}
				}
			}
			b.Run(fmt.Sprint(kind, n), func(b *testing.B) {
				for b.Loop() {
					if groups, _ := Groups(b.Context(), sets, 0.7); len(groups) != 1 || len(groups[0]) != n {
						b.Fatal("they are not one group")
					}
				}
			})
		}
	}
}
