package partial

import "testing"

func TestMayEqual(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"prod", "prod", true},
		{"prod", "dev", false},
		{"prod-" + Unknown, "prod-eu", true},
		{"prod-" + Unknown, "prod-", true},
		{"prod-" + Unknown, "nonprod-eu", false},
		{Unknown + ".tf", "main_tf", false},
	} {
		if MayEqual(test.a, test.b) != test.want || MayEqual(test.b, test.a) != test.want {
			t.Errorf("%q and %q: want %t", Show(test.a), Show(test.b), test.want)
		}
	}
}

func TestShowHidesTheMarker(t *testing.T) {
	if got := Show(Unknown + "/app/" + Unknown); got != "…/app/…" {
		t.Errorf("got %q", got)
	}
}
