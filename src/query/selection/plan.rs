//! What an index can tell of a whole selection.

use std::io;

use super::Selection;
use crate::query::{
    game_set::{Bounds, GameSet},
    plan::{self, Catalogue},
};

impl Selection {
    /// Whether an index may rule some games out.
    pub(crate) fn can_use_index(&self) -> bool {
        self.records.is_some() || plan::can_narrow(&self.program)
    }

    /// Bounds the games of the catalogue that are selected.
    pub(crate) fn plan(&self, catalogue: &dyn Catalogue) -> io::Result<Bounds> {
        let size = catalogue.size();
        let mut bounds = match &self.records {
            Some(numbers) => match catalogue.numbered(numbers)? {
                Some(games) => Bounds::exactly(games),
                None => Bounds::unknown(size),
            },
            None => Bounds::exactly(GameSet::all(size)),
        };
        if let Some(root) = self.root.filter(|_| bounds.possible.count() > 0) {
            let found = plan::plan(&self.program, root, self.in_variations, catalogue)?;
            bounds = bounds.and(&found);
        }
        // A sample is drawn by the text of each game.
        if self.sample.is_some() {
            bounds = Bounds::at_most(bounds.possible);
        }
        Ok(if self.is_inverted {
            bounds.inverse()
        } else {
            bounds
        })
    }
}
