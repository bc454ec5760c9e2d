package molecule

// A role is what a component is likely to be in a salt or a solvate.
type role int

const (
	minor      role = iota // a solvent, or anything without carbon
	counterIon             // an organic one, which may well be larger than its partner
	principal
)

// roles knows the usual organic companions by the formulas of their neutral forms.
// An isomer that is taken for one still wins over anything but another principal.
var roles = map[string]role{
	"CH4O": minor, "C2H6O": minor, "C3H8O": minor, // methanol, ethanol, propanol
	"C3H6O": minor, "C4H10O": minor, "C4H8O": minor, // acetone; ether; THF
	"C4H8O2": minor, "C2H3N": minor, "C3H7NO": minor, // dioxane and ethyl acetate; acetonitrile; DMF
	"C2H6OS": minor, "CH2Cl2": minor, "CHCl3": minor, // DMSO; dichloromethane; chloroform
	"C6H6": minor, "C7H8": minor, // benzene, toluene

	"CH2O2": counterIon, "C2H4O2": counterIon, "C2HF3O2": counterIon, // formate, acetate, trifluoroacetate
	"C2H2O4": counterIon, "C3H4O4": counterIon, "C4H6O4": counterIon, // oxalate, malonate, succinate
	"C4H4O4": counterIon, "C4H6O5": counterIon, "C4H6O6": counterIon, // maleate and fumarate; malate; tartrate
	"C3H6O3": counterIon, "C6H8O7": counterIon, "C6H12O7": counterIon, // lactate, citrate, gluconate
	"C7H6O2": counterIon, "C23H16O6": counterIon, "C11H8O3": counterIon, // benzoate, pamoate, xinafoate
	"CH4O3S": counterIon, "C2H6O3S": counterIon, "CHF3O3S": counterIon, // mesylate, esylate, triflate
	"CH4O4S": counterIon, "C2H6O4S": counterIon, "C2H6O6S2": counterIon, // methyl sulphate, isethionate, edisylate
	"C6H6O3S": counterIon, "C7H8O3S": counterIon, "C10H8O3S": counterIon, // besylate, tosylate, napsylate
	"C10H16O4S": counterIon, "C6H3N3O7": counterIon, "C24H21B": counterIon, // camsylate, picrate, tetraphenylborate
	"C12H23N": counterIon, "C7H17NO5": counterIon, "C4H11NO3": counterIon, // dicyclohexylamine, meglumine, tromethamine
	"C16H20N2": counterIon, "C16H35N": counterIon, // benzathine, tetrabutylammonium
}

// roleOf returns the role of a component, and its number of heavy atoms.
func (s *structure) roleOf(part []int32) (role, int) {
	counts, size := make(map[string]int), 0
	for _, v := range part {
		a := &s.Atoms[v]
		counts[a.Element.String()]++
		counts["H"] += int(a.Hydrogens) - int(a.Charge)
		if a.Element != H {
			size++
		}
	}
	if counts["C"] == 0 {
		return minor, size
	}
	if known, ok := roles[string(hill(counts))]; ok {
		return known, size
	}
	return principal, size
}
