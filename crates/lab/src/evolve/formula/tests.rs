use corehill_core::hill::{Pairing, Record, Schedule, Terms};
use corehill_core::redcode::{Code, Formula, FormulaError, Instruction, Number, Settings, Word};
use fastrand::Rng;

use super::FitnessFormula;
use crate::test_support::{code, rules};

const DIES_IN_THREE: &str = "nop 0\nnop 0\ndat 0";
const DUCK: &str = "jmp 0";
const CLEAR: &str = "mov 2, <2\njmp -1\ndat 0, -2";

fn nano_terms(rounds: u32) -> Terms {
    Terms {
        schedule: Schedule::Seeded,
        rounds,
        ..rules("nano").terms
    }
}

fn mean(formula: &str, terms: &Terms, pairing: Pairing) -> f64 {
    let formula = FitnessFormula::parse(formula).unwrap();
    formula.sample_pairing(terms, pairing).unwrap().mean()
}

/// The formula's mean for the challenger, over two rounds.
fn fitness(challenger: &str, opponent: &str, formula: &str) -> f64 {
    let terms = nano_terms(2);
    let pairing = Pairing {
        challenger: &code(challenger, terms.settings),
        opponent: &code(opponent, terms.settings),
        seed: 40,
    };
    mean(formula, &terms, pairing)
}

/// Evaluates a formula in which `x` is 7 and `y[i]` is ten times `i`.
fn evaluate(text: &str) -> Result<f64, FormulaError> {
    let formula = Formula::parse(text, &["x", "y[]"])?;
    formula.evaluate(|variable, index| match variable {
        0 => Number::Whole(7),
        _ => Number::Whole(10 * index),
    })
}

#[test]
fn formulas_have_decimals_choices_and_indexes() {
    for (text, wanted) in [
        ("x/2", 3.0),
        ("x*1.0/2", 3.5),
        ("-0.025*x", -0.175),
        ("if(x>9, 1/0, y[x-5]) + 1", 21.0),
        ("2*if(1, if(0, 1, 2), 3)", 4.0),
    ] {
        let value = evaluate(text).unwrap();
        assert!((value - wanted).abs() < 1e-12, "{text} is {value}");
    }
}

#[test]
fn a_mistake_in_a_formula_is_named() {
    for (text, wanted) in [
        ("z", "`z` is not one of x, y[]"),
        ("y", "`y` is not"),
        ("if(1, 2)", "is written"),
        ("1/(x-7.0)", "Division by zero"),
    ] {
        let message = evaluate(text).unwrap_err().to_string();
        assert!(message.contains(wanted), "{text}: {message}");
    }
}

#[test]
fn size_id_and_victory_are_the_challengers() {
    assert_eq!(
        fitness(DIES_IN_THREE, DUCK, "size + 10*id + 100*victory"),
        13.0
    );
}

#[test]
fn cycles_are_the_instructions_that_the_challenger_ran() {
    assert_eq!(fitness(DIES_IN_THREE, DUCK, "cycles"), 3.0);
    assert_eq!(fitness(DUCK, DIES_IN_THREE, "cycles + 10*victory"), 22.5);
}

#[test]
fn the_settings_are_variables() {
    let formula = "cycles + victory + coreSize + maxProcesses + maxCycles + maxLength";
    assert_eq!(fitness(DUCK, DUCK, formula), 1766.0);
}

#[test]
fn a_death_on_its_own_dat_can_be_told_from_a_death_by_bomb() {
    assert_eq!(
        fitness(DIES_IN_THREE, DUCK, "myOW[0]==id && myLW[0]==0"),
        1.0
    );
    assert_eq!(fitness(DUCK, CLEAR, "10*myOW[0] + myLW[0] + myLW[1]"), 12.0);
}

#[test]
fn an_index_out_of_range_gives_zero() {
    let formula = "3*maxEI + otherOW[0] + myOW[3] + myOW[-1]";
    assert_eq!(fitness(DIES_IN_THREE, DUCK, formula), 3.0);
}

#[test]
fn the_manuals_reward_for_looping_gives_nothing_to_straight_code() {
    let formula = "(cycles<=1)*(-500) + ((cycles*1.0/size)>1.0)*1000";
    assert_eq!(fitness(DIES_IN_THREE, DUCK, formula), 0.0);
}

#[test]
fn a_result_that_never_happened_is_not_evaluated() {
    let formula = FitnessFormula::parse("1/victory").unwrap();
    let only_ties = Record::new(0, 0, 5);
    let sample = formula.sample_record(&Settings::default(), 1, only_ties);
    assert_eq!(sample.unwrap().mean(), 1.0);
}

/// Half of the numbers are near 0, so that they point into the warrior itself.
fn random_number(rng: &mut Rng, settings: Settings) -> u16 {
    if rng.bool() {
        rng.i32(-4..=4).rem_euclid(settings.core_size.into()) as u16
    } else {
        rng.u16(..settings.core_size)
    }
}

/// Any words at all, behind two splits that keep the warrior alive for long enough to matter.
fn random_code(rng: &mut Rng, settings: Settings) -> Code {
    let mut code = code("spl #0\nspl 2", settings);
    while code.len() < settings.max_length as usize {
        if let Some(word) = Word::from_bits(rng.u16(..Word::LIMIT as u16)) {
            code.instructions.push(Instruction {
                word,
                a: random_number(rng, settings),
                b: random_number(rng, settings),
            });
        }
    }
    code
}

#[test]
fn endings_and_traces_give_the_same_cycles_and_victories() {
    let mut rng = Rng::with_seed(1);
    let terms = nano_terms(10);
    for _ in 0..200 {
        let pairing = Pairing {
            challenger: &random_code(&mut rng, terms.settings),
            opponent: &random_code(&mut rng, terms.settings),
            seed: 9,
        };
        let from_endings = mean("3*cycles + victory", &terms, pairing);
        let from_traces = mean("3*cycles + victory + 0*myOW[0]", &terms, pairing);
        assert_eq!(from_endings, from_traces);
    }
}
