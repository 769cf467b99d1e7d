//! Undo and redo.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Document;

/// The nodes in all the steps that are kept: two thousand steps of a graph of five hundred.
const MOST_NODES: usize = 1_000_000;

pub(crate) struct History {
    /// Oldest first.
    steps: VecDeque<Arc<Document>>,
    current: usize,
    /// The gesture that made the current step, while it may go on.
    gesture: Option<u64>,
}

impl History {
    pub(crate) fn new(document: Document) -> Self {
        Self { steps: [Arc::new(document)].into(), current: 0, gesture: None }
    }

    pub(crate) fn document(&self) -> &Arc<Document> {
        &self.steps[self.current]
    }

    /// Goes on to `document`. All that one `gesture` does, such as a drag, is one step.
    pub(crate) fn push(&mut self, document: Document, gesture: Option<u64>) {
        let goes_on = gesture.is_some() && gesture == self.gesture;
        let size = document.graph.networks().map(|(_, network)| network.nodes().len() + 1);
        let most = (MOST_NODES / size.sum::<usize>()).max(10);
        self.steps.truncate(self.current + usize::from(!goes_on));
        self.steps.push_back(Arc::new(document));
        self.steps.drain(..self.steps.len().saturating_sub(most));
        (self.current, self.gesture) = (self.steps.len() - 1, gesture);
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.current > 0
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.current + 1 < self.steps.len()
    }

    pub(crate) fn undo(&mut self) {
        (self.current, self.gesture) = (self.current - usize::from(self.can_undo()), None);
    }

    pub(crate) fn redo(&mut self) {
        (self.current, self.gesture) = (self.current + usize::from(self.can_redo()), None);
    }
}
