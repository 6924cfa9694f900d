//! `chesskit.Node`.

use chesskit::NodeId;
use pyo3::{exceptions::PyTypeError, prelude::*};

use crate::pickling::{Recipe, call};

/// The place of a move in one Game. `Node.START` is the place before the first, in every game.
///
/// Any other game refuses it with ValueError, and so does its own once the move is removed.
#[pyclass(module = "chesskit", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Node(pub NodeId);

#[pymethods]
impl Node {
    #[classattr]
    const START: Node = Node(NodeId::START);

    fn __copy__(&self) -> Node {
        *self
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Node {
        *self
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        if self.0 != NodeId::START {
            return Err(PyTypeError::new_err(
                "a Node cannot be pickled without its game; pickle the moves that lead to it, \
                and find it again with Game.add_moves",
            ));
        }
        call(
            py.import("builtins")?.as_any(),
            "getattr",
            (py.get_type::<Node>(), "START"),
        )
    }
}
