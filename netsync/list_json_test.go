package netsync

import (
	"encoding/json"
	"testing"
)

func TestListsSurviveJSON(t *testing.T) {
	var saved, loaded LongList[int32]
	for i := int32(0); saved.Append(i); i++ {
	}
	text, _ := json.Marshal(saved)
	if err := json.Unmarshal(text, &loaded); err != nil || loaded != saved || len(loaded.Items()) != LongListCapacity {
		t.Errorf("%s came back as %v: %v", text, loaded.Items(), err)
	}
	var short List[int32]
	if err := json.Unmarshal(text, &short); err == nil {
		t.Error("a List took 64 items")
	}
	if err := json.Unmarshal([]byte("{}"), &loaded); err != nil || loaded != (LongList[int32]{}) {
		t.Errorf("an old save gives %v: %v", loaded.Items(), err)
	}
}
