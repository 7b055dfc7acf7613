package lab

import (
	"strings"
	"testing"
)

func TestATableWhoseColumnsAreInAnotherOrderIsRefused(t *testing.T) {
	for heading, want := range map[string]bool{
		"x,y,z,dx,dy,dz,distance": true, "from_x,from_y,from_z,to_x,to_y,to_z": true, " X1,Y1,Z1,X2,Y2,Z2": true,
		"id,x,y,z,dx,dy,dz": false, ",x,y,z,dx,dy,dz": false, "dx,dy,dz,x,y,z": false, "x,z,y,dx,dz,dy": false,
	} {
		if namesTwoVectors(strings.Split(heading, ",")) != want {
			t.Errorf("%q: want %v", heading, want)
		}
	}
}
