package medley

import "testing"

func TestFeaturesCompose(t *testing.T) {
	var tally Tally
	for seed := range uint64(100) {
		if err := Play(seed+1, &tally); err != nil {
			t.Error(err)
		}
	}
	if min(tally.Queries, tally.Rewound, tally.Withheld, tally.Settled, tally.Events) < 500 || tally.Recalled == 0 {
		t.Errorf("the checks had too little to look at: %+v", tally)
	}
}
