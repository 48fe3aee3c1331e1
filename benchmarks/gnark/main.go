// A shared library, so that gnark-crypto takes its turns in the process that times the others.
package main

import "C"

import (
	"math/big"

	bls24 "github.com/consensys/gnark-crypto/ecc/bls24-315"
	"github.com/consensys/gnark-crypto/ecc/bn254"
)

var (
	a = new(big.Int).Lsh(big.NewInt(0x1234567), 200)
	b = new(big.Int).Lsh(big.NewInt(0x7654321), 200)

	bnP  = []bn254.G1Affine{*new(bn254.G1Affine).ScalarMultiplicationBase(a)}
	bnQ  = []bn254.G2Affine{*new(bn254.G2Affine).ScalarMultiplicationBase(b)}
	blsP = []bls24.G1Affine{*new(bls24.G1Affine).ScalarMultiplicationBase(a)}
	blsQ = []bls24.G2Affine{*new(bls24.G2Affine).ScalarMultiplicationBase(b)}
)

//export alt_bn128
func alt_bn128() bool {
	e, err := bn254.Pair(bnP, bnQ)
	return err == nil && !e.IsOne()
}

//export bls24_315
func bls24_315() bool {
	e, err := bls24.Pair(blsP, blsQ)
	return err == nil && !e.IsOne()
}

func main() {}
