//! Sets of products, and their intersection in rank order, which stops as soon as the caller has enough.

/// A product's place in the index: the plainer its name, the lower.
pub(super) type Rank = u32;

/// From one product in this many, a set is kept as bits.
const DENSE_FROM_ONE_IN: usize = 128;

pub(super) struct Postings {
    len: usize,
    members: Members,
}

enum Members {
    Sorted(Box<[Rank]>),
    Bits(Box<[u64]>),
}

impl Postings {
    /// `ranks` are sorted, and below `products`.
    pub fn new(ranks: Vec<Rank>, products: usize) -> Self {
        let len = ranks.len();
        if len * DENSE_FROM_ONE_IN < products {
            return Self { len, members: Members::Sorted(ranks.into()) };
        }
        let mut bits = vec![0; products.div_ceil(64)];
        ranks.iter().for_each(|&rank| bits[rank as usize / 64] |= 1 << (rank % 64));
        Self { len, members: Members::Bits(bits.into()) }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn contains(&self, rank: Rank) -> bool {
        match &self.members {
            Members::Sorted(ranks) => ranks.binary_search(&rank).is_ok(),
            Members::Bits(bits) => bits[rank as usize / 64] & 1 << (rank % 64) != 0,
        }
    }
}

/// The ranks that are in all of `sets`, in order.
pub(super) fn intersection(mut sets: Vec<&Postings>) -> impl Iterator<Item = Rank> {
    sets.sort_unstable_by_key(|set| set.len);
    let (mut sorted, mut bits) = (Vec::new(), Vec::new());
    for set in sets {
        match &set.members {
            Members::Sorted(ranks) => sorted.push(&**ranks),
            Members::Bits(words) => bits.push(&**words),
        }
    }
    let mut from = 0;
    std::iter::from_fn(move || {
        let rank = if sorted.is_empty() { next_in_bits(&bits, from) } else { next_in_sorted(&mut sorted, &bits) }?;
        from = rank + 1;
        Some(rank)
    })
}

/// Walks the shortest list, and leaves each list at what has not been passed.
fn next_in_sorted(sorted: &mut [&[Rank]], bits: &[&[u64]]) -> Option<Rank> {
    let (shortest, others) = sorted.split_first_mut()?;
    loop {
        let rank = *shortest.split_off_first()?;
        let has = |ranks: &mut &[Rank]| {
            *ranks = &ranks[ranks.iter().take_while(|&&other| other < rank).count()..];
            ranks.first() == Some(&rank)
        };
        if bits.iter().all(|words| words[rank as usize / 64] & 1 << (rank % 64) != 0) && others.iter_mut().all(has) {
            return Some(rank);
        }
    }
}

fn next_in_bits(bits: &[&[u64]], from: Rank) -> Option<Rank> {
    let (first, others) = bits.split_first()?;
    let start = from as usize / 64;
    first.iter().enumerate().skip(start).filter(|&(_, &word)| word != 0).find_map(|(at, &word)| {
        let unseen = if at == start { word & u64::MAX << (from % 64) } else { word };
        let common = others.iter().fold(unseen, |common, words| common & words[at]);
        (common != 0).then(|| at as Rank * 64 + common.trailing_zeros())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sparse_and_dense_sets_intersect_as_plain_ones_do() {
        let products = 200_000;
        let multiples = |step: &Rank| Postings::new((0..products).step_by(*step as usize).collect(), products as usize);
        for steps in [&[1][..], &[2, 3, 7], &[64, 63], &[131, 2], &[129, 130], &[200, 300, 7]] {
            let sets: Vec<_> = steps.iter().map(multiples).collect();
            let expected = || (0..products).filter(|rank| steps.iter().all(|step| rank % step == 0));
            assert!(intersection(sets.iter().collect()).eq(expected()), "{steps:?}");
            assert!((0..products).filter(|&rank| sets.iter().all(|set| set.contains(rank))).eq(expected()));
        }
    }
}
