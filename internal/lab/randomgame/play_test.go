package randomgame

import "testing"

func TestFeaturesCompose(t *testing.T) {
	var tally Tally
	seeds := []uint64{158, 253, 360, 577, 1211, 1947} // each of these once failed
	for seed := range uint64(100) {
		seeds = append(seeds, seed+1)
	}
	for _, seed := range seeds {
		if err := Play(seed, &tally); err != nil {
			t.Error(err)
		}
	}
	if min(tally.Queries, tally.Rewound, tally.Withheld, tally.Settled, tally.Events, tally.Limbs, tally.Replayed, tally.Swept) < 300 ||
		min(tally.Recalled, tally.Pushed) == 0 {
		t.Errorf("the checks had too little to look at: %+v", tally)
	}
}
