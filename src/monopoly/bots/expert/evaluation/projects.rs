//! Projects are the building that the owners of full groups will want to do.

use arrayvec::ArrayVec;

use crate::monopoly::bots::expert::ExpertView;

/// Nobody gets round to more projects than this.
const MAX_PROJECTS: usize = 16;

/// A project is a run of building, which may be done in part.
#[derive(Clone, Copy)]
pub(super) struct Project {
    pub seat: u8,
    pub group: u8,
    /// This is the cost of what is left to do.
    pub cost: f64,
    pub rent_per_cost: f64,
}

impl Project {
    /// Does as much more of it as the budget allows. Returns the cost, and the rent that it adds.
    pub fn advance(&mut self, budget: f64) -> (f64, f64) {
        let cost = budget.clamp(0.0, self.cost);
        self.cost -= cost;
        (cost, cost * self.rent_per_cost)
    }
}

/// The projects that pay best come first.
#[derive(Clone, Default)]
pub(super) struct Projects(pub ArrayVec<Project, MAX_PROJECTS>);

impl Projects {
    /// Adds a group's two projects: up to the level that pays best for its cost, and the rest.
    pub fn add(&mut self, view: &ExpertView, group: usize, seat: usize) {
        let curve = &view.odds().rent_curves[group];
        let streets = view.board().groups[group].deeds.iter();
        let built: usize = streets.map(|&deed| usize::from(view.state.titles[deed].level)).sum();
        let top = (curve.rents.len() - 1).min(built + view.state.houses as usize);
        let project = |from: usize, to: usize| {
            let (cost, rent_per_cost) = (curve.cost(from, to), curve.rent_per_cost(from, to));
            Project { seat: seat as u8, group: group as u8, cost, rent_per_cost }
        };
        let Some(middle) = curve.best_run(built, top) else { return };
        self.insert(project(built, middle));
        if middle < top {
            self.insert(project(middle, top));
        }
    }

    fn insert(&mut self, new: Project) {
        let place = self.0.partition_point(|old| old.rent_per_cost >= new.rent_per_cost);
        if place < MAX_PROJECTS {
            self.0.truncate(MAX_PROJECTS - 1);
            self.0.insert(place, new);
        }
    }

    pub fn remove(&mut self, group: usize) {
        self.0.retain(|project| usize::from(project.group) != group);
    }
}
