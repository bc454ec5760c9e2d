"""Writes an RDKit molecule as a line of JSON Lines.

Unlike a SMILES, that keeps the order of the atoms, to which mappings refer. Unlike a MOL block, it needs no coordinates.
"""

import itertools
from typing import TYPE_CHECKING

from ._decode import Json

if TYPE_CHECKING:
    from rdkit import Chem

_ORDERS = {order: order.lower() for order in ("SINGLE", "DOUBLE", "TRIPLE", "QUADRUPLE", "AROMATIC", "DATIVE", "ZERO")}
_CLOCKWISE = {"CHI_TETRAHEDRAL_CW": True, "CHI_TETRAHEDRAL_CCW": False}
_CIS = {"STEREOZ": True, "STEREOCIS": True, "STEREOE": False, "STEREOTRANS": False}
_GROUPS = {"STEREO_ABSOLUTE": "abs", "STEREO_AND": "and", "STEREO_OR": "or"}


def name_of(molecule: "Chem.Mol") -> str:
    """Returns the title of a molecule, or else its SMILES."""
    from rdkit import Chem

    return str((molecule.HasProp("_Name") and molecule.GetProp("_Name").strip()) or Chem.MolToSmiles(molecule))


def properties_of(molecule: "Chem.Mol") -> dict[str, str]:
    return {name: molecule.GetProp(name) for name in molecule.GetPropNames()}


def smarts_of(molecule: "Chem.Mol") -> str | None:
    """Returns the pattern of a molecule that is a query, as those of MolFromSmarts are."""
    from rdkit import Chem

    return str(Chem.MolToSmarts(molecule)) if molecule.HasQuery() else None


def structure_of(molecule: "Chem.Mol") -> Json:
    if molecule.NeedsUpdatePropertyCache():
        molecule = type(molecule)(molecule)
        molecule.UpdatePropertyCache(strict=False)
    atoms = [molecule.GetAtomWithIdx(i) for i in range(molecule.GetNumAtoms())]
    bonds = [molecule.GetBondWithIdx(i) for i in range(molecule.GetNumBonds())]
    centres = [_centre(atom) for atom in atoms if atom.GetChiralTag().name in _CLOCKWISE]
    marks = [_mark(bond) for bond in bonds if bond.GetStereo().name in _CIS]
    places = [None] * len(atoms)
    if molecule.GetNumConformers():
        places = molecule.GetConformer().GetPositions().tolist()
        if (centres or marks) and _is_shown_in_space(molecule):
            centres, marks = [], []  # an export would draw a molecule anew to show what is only stated
        marks += [{"bond": bond.GetIdx(), "mark": "either"} for bond in bonds if _is_open(bond)]
    return {
        "atoms": [_atom(atom, place) for atom, place in zip(atoms, places, strict=True)],
        "bonds": [[b.GetBeginAtomIdx(), b.GetEndAtomIdx(), _ORDERS.get(b.GetBondType().name, "query")] for b in bonds],
        "stereo": {
            "centres": centres,
            "marks": marks,
            "groups": [
                {"kind": _GROUPS[group.GetGroupType().name], "atoms": [atom.GetIdx() for atom in group.GetAtoms()]}
                for group in molecule.GetStereoGroups()
                if group.GetAtoms()
            ],
        },
    }


def _is_shown_in_space(molecule: "Chem.Mol") -> bool:
    """Tells whether a molecule has three dimensions that give it just the stereo that it states."""
    from rdkit import Chem

    if not molecule.GetConformer().GetPositions()[:, 2].any():
        return False
    perceived = Chem.Mol(molecule)
    Chem.AssignStereochemistryFrom3D(perceived)
    return bool(Chem.MolToSmiles(perceived) == Chem.MolToSmiles(molecule))


def _is_open(bond: "Chem.Bond") -> bool:
    """Tells whether coordinates would give a double bond a geometry that the molecule does not state."""
    if bond.GetBondType().name != "DOUBLE" or bond.GetStereo().name in _CIS:
        return False
    ends = bond.GetBeginAtom(), bond.GetEndAtom()
    return all(end.GetDegree() > 1 for end in ends) and not any(bond.IsInRingSize(size) for size in range(3, 8))


def _atom(atom: "Chem.Atom", place: list[float] | None) -> Json:
    radical = atom.GetNumRadicalElectrons()
    # A MOL file has codes for one unpaired electron and for two. RDKit also counts those of a bare ion.
    code = radical + 1 if radical in (1, 2) and atom.GetDegree() + atom.GetTotalNumHs() else 0
    extra = {"charge": atom.GetFormalCharge(), "isotope": atom.GetIsotope(), "radical": code, "xyz": place}
    element = atom.GetSymbol() if atom.GetAtomicNum() else "*"
    return {"element": element, "hydrogens": atom.GetTotalNumHs(), **{name: value for name, value in extra.items() if value}}


def _centre(atom: "Chem.Atom") -> Json:
    """RDKit takes the neighbours in the order of their bonds, and simdb by number. Each swap reverses the sense."""
    neighbours = [bond.GetOtherAtomIdx(atom.GetIdx()) for bond in atom.GetBonds()]
    swaps = sum(a > b for a, b in itertools.combinations(neighbours, 2))
    return {"atom": atom.GetIdx(), "clockwise": _CLOCKWISE[atom.GetChiralTag().name] ^ bool(swaps % 2)}


def _mark(bond: "Chem.Bond") -> Json:
    """RDKit refers to a neighbour of its choice at each end, and simdb to the lowest."""
    cis, ends = _CIS[bond.GetStereo().name], (bond.GetBeginAtom(), bond.GetEndAtom())
    for end, other in (ends, ends[::-1]):
        lowest = min(atom.GetIdx() for atom in end.GetNeighbors() if atom.GetIdx() != other.GetIdx())
        cis ^= lowest not in list(bond.GetStereoAtoms())
    return {"bond": bond.GetIdx(), "mark": "cis" if cis else "trans"}
