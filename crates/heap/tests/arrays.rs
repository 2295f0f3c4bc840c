//! Arrays agree with a list of pairs, however they are shared and written.

use opline_heap::{Array, Key, Str, Value};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ARRAYS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
enum ModelKey {
    Int(i64),
    Name(String),
}

#[derive(Clone, Default)]
struct Model {
    pairs: Vec<(ModelKey, i64)>,
    next_index: Option<i64>,
}

impl Model {
    fn set(&mut self, key: ModelKey, value: i64) {
        if let ModelKey::Int(int) = key {
            self.next_index = self.next_index.max(Some(int + 1));
        }
        match self.pairs.iter_mut().find(|pair| pair.0 == key) {
            Some(pair) => pair.1 = value,
            None => self.pairs.push((key, value)),
        }
    }
}

#[derive(Clone, Debug)]
enum Action {
    Set(ModelKey),
    Remove(ModelKey),
    Push,
    Pop,
    Shift,
    CopyFrom(usize),
}

fn actions() -> impl Strategy<Value = Action> {
    let int = prop_oneof![4 => -2..24_i64, 1 => (0..8_i64).prop_map(|step| step << 16)].prop_map(ModelKey::Int);
    let key = prop_oneof![2 => int, 1 => "[a-d]{1,2}".prop_map(ModelKey::Name)];
    prop_oneof![
        3 => key.clone().prop_map(Action::Set),
        2 => key.prop_map(Action::Remove),
        5 => Just(Action::Push),
        1 => Just(Action::Pop),
        1 => Just(Action::Shift),
        1 => (0..ARRAYS).prop_map(Action::CopyFrom),
    ]
}

fn key_value(key: &ModelKey) -> Value {
    match key {
        ModelKey::Int(int) => (*int).into(),
        ModelKey::Name(name) => Str::new(name.as_bytes()).into(),
    }
}

/// A counted value, so that a count that goes wrong shows.
fn element(number: i64) -> Value {
    Str::new(format!("element {number}").as_bytes()).into()
}

fn bytes(value: &Value) -> Vec<u8> {
    value.as_string().unwrap().to_vec()
}

fn apply(action: &Action, number: i64, array: &mut Array, model: &mut Model) {
    let (taken, expected) = match action {
        Action::Set(key) => {
            model.set(key.clone(), number);
            return array.set(Key::from_value(&key_value(key)).unwrap(), element(number));
        }
        Action::Push => {
            model.set(ModelKey::Int(model.next_index.unwrap_or(0)), number);
            return assert!(array.push(element(number)));
        }
        Action::Remove(key) => {
            let position = model.pairs.iter().position(|pair| pair.0 == *key);
            (array.remove(Key::from_value(&key_value(key)).unwrap()), position.map(|found| model.pairs.remove(found)))
        }
        Action::Pop => {
            let last = model.pairs.pop();
            if let Some((ModelKey::Int(int), _)) = last
                && model.next_index == Some(int + 1)
            {
                model.next_index = Some(int);
            }
            (array.pop(), last)
        }
        Action::Shift if model.pairs.is_empty() => (array.shift(), None),
        Action::Shift => {
            let first = model.pairs.remove(0);
            let numbered = model.pairs.iter_mut().filter(|pair| matches!(pair.0, ModelKey::Int(_)));
            model.next_index =
                Some(numbered.zip(0..).map(|(pair, index)| pair.0 = ModelKey::Int(index)).count() as i64);
            (array.shift(), Some(first))
        }
        Action::CopyFrom(_) => return,
    };
    assert_eq!(taken.as_ref().map(bytes), expected.map(|pair| bytes(&element(pair.1))));
}

fn seeded() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random { ProptestConfig { rng_seed: RngSeed::Fixed(0), ..config } } else { config }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn property_arrays_agree_with_a_model(steps in vec((0..ARRAYS, actions()), 0..120)) {
        let mut sides: [(Array, Model); ARRAYS] = Default::default();
        for ((target, action), number) in steps.into_iter().zip(0..) {
            if let Action::CopyFrom(source) = action {
                sides[target] = sides[source].clone();
            }
            let (array, model) = &mut sides[target];
            apply(&action, number, array, model);
            for (array, model) in &sides {
                prop_assert_eq!(array.len(), model.pairs.len());
                for ((key, value), (expected_key, expected)) in array.iter().zip(&model.pairs) {
                    let (expected_key, expected) = (key_value(expected_key), bytes(&element(*expected)));
                    prop_assert_eq!(Some(key), Key::from_value(&expected_key));
                    prop_assert_eq!(&bytes(value), &expected);
                    prop_assert_eq!(array.get(key).map(bytes), Some(expected));
                }
            }
        }
    }
}
