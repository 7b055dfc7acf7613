package physics

import "math"

const (
	radiansPerDegree = math.Pi / 180
	degreesPerRadian = 180 / math.Pi
)

// Taylor coefficients in x², highest power first. Each series is cut where
// its next term falls below float64 precision on the reduced range.
var (
	sinSeries = [...]float64{
		-1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1,
	}
	cosSeries = [...]float64{
		1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2, 1,
	}
	atanSeries = [...]float64{
		1.0 / 21, -1.0 / 19, 1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1,
	}
)

func polynomial(coefficients []float64, x float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}

// Sin returns the sine of an angle in degrees. It is exact at multiples of 90.
func Sin(degrees float64) float64 {
	sin, _ := sinCos(degrees)
	return sin
}

// Cos returns the cosine of an angle in degrees. It is exact at multiples of 90.
func Cos(degrees float64) float64 {
	_, cos := sinCos(degrees)
	return cos
}

func sinCos(degrees float64) (sin, cos float64) {
	if degrees == 0 {
		return 0, 1
	}
	quarters := math.Floor(degrees/90 + 0.5)
	x := float64((degrees - float64(quarters*90)) * radiansPerDegree)
	sin = float64(x * polynomial(sinSeries[:], x*x))
	cos = polynomial(cosSeries[:], x*x)

	// 0-sin, unlike -sin, never yields a negative zero.
	switch quarters - float64(4*math.Floor(quarters/4)) {
	case 1:
		return cos, 0 - sin
	case 2:
		return 0 - sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 returns the angle of the point (x, y) in degrees, in (-180, 180].
// The angle of the origin is 0.
func Atan2(y, x float64) float64 {
	rise, run := math.Abs(y), math.Abs(x)
	var degrees float64
	switch {
	case rise == 0:
	case rise == run:
		degrees = 45
	case rise < run:
		degrees = atanUnit(rise / run)
	default:
		degrees = 90 - atanUnit(run/rise)
	}

	if x < 0 {
		degrees = 180 - degrees
	}
	if y < 0 && degrees != 180 {
		return -degrees
	}
	return degrees
}

// atanUnit takes a tangent in [0, 1]. Halving the angle twice brings the
// tangent below 0.2, where the series converges quickly.
func atanUnit(tangent float64) float64 {
	for range 2 {
		tangent /= 1 + math.Sqrt(1+float64(tangent*tangent))
	}
	return float64(tangent * polynomial(atanSeries[:], tangent*tangent) * (4 * degreesPerRadian))
}
