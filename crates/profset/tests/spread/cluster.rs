//! A cluster in this process. It hands over pieces in no helpful order, as a real one may.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use arrow_array::RecordBatch;
use profset::spread::{self, Cluster, Column, ColumnKind, Piece, Pieces, SpreadShop};
use profset::{Control, ReadOptions, Result};

pub struct Pretend {
    lines: RecordBatch,
    /// The rows that were left on the cluster.
    pub rows: Mutex<Option<Vec<RecordBatch>>>,
    /// The bytes that were brought from it.
    pub collected: Mutex<usize>,
}

impl Pretend {
    pub fn read(
        lines: &RecordBatch,
        options: &ReadOptions,
        parts: u32,
    ) -> Result<(SpreadShop, Arc<Self>)> {
        let column = |field: &Arc<arrow_schema::Field>| {
            let kind = match field.data_type() {
                number if number.is_numeric() => ColumnKind::Number,
                list if list.is_nested() => ColumnKind::List,
                _ => ColumnKind::Label,
            };
            Column { name: field.name().clone(), kind, type_name: field.data_type().to_string() }
        };
        let columns: Vec<_> = lines.schema().fields().iter().map(column).collect();
        let cluster = Arc::new(Self {
            lines: lines.clone(),
            rows: Mutex::default(),
            collected: Mutex::default(),
        });
        let shop = SpreadShop::read(
            cluster.clone(),
            &columns,
            (options, Some(parts)),
            &Control::default(),
        )?;
        Ok((shop, cluster))
    }
}

fn opened(pieces: &Pieces) -> &Vec<Piece> {
    pieces.downcast_ref().unwrap()
}

fn by_key(pieces: &Pieces) -> BTreeMap<u32, Vec<&[u8]>> {
    let mut keys = BTreeMap::<_, Vec<_>>::new();
    for (key, bytes) in opened(pieces).iter().rev() {
        keys.entry(u32::try_from(*key).unwrap()).or_default().push(&bytes[..]);
    }
    keys
}

impl Cluster for Pretend {
    fn sample(&self, rows: usize) -> Result<Vec<RecordBatch>> {
        Ok(vec![self.lines.slice(0, rows.min(self.lines.num_rows()))])
    }

    fn count(&self) -> Result<u64> {
        Ok(self.lines.num_rows() as u64)
    }

    /// Lots of this size split baskets.
    fn scan(&self, columns: Vec<usize>, step: Vec<u8>) -> Result<Pieces> {
        let (lines, mut pieces) = (self.lines.project(&columns).unwrap(), Vec::new());
        let lot = lines.num_rows() / 3 + 1;
        for start in (0..lines.num_rows()).step_by(lot) {
            pieces.extend(spread::scan(
                &step,
                &[lines.slice(start, lot.min(lines.num_rows() - start))],
            )?);
        }
        Ok(Arc::new(pieces))
    }

    fn work(&self, pieces: &Pieces, step: Vec<u8>) -> Result<Pieces> {
        let mut made = Vec::new();
        for (key, pieces) in by_key(pieces).into_iter().rev() {
            made.extend(spread::work(&step, key, &pieces, &Control::default())?);
        }
        Ok(Arc::new(made))
    }

    fn deal(&self, pieces: &[&Pieces], keys: u32) -> Result<Pieces> {
        let all: Vec<Piece> = pieces.iter().flat_map(|it| opened(it)).cloned().collect();
        assert!(all.iter().all(|piece| (0..keys as i32).contains(&piece.0)));
        Ok(Arc::new(all))
    }

    fn keep(&self, pieces: &Pieces) -> Result<Pieces> {
        Ok(pieces.clone())
    }

    fn side(&self, pieces: &Pieces, below_zero: bool) -> Result<Pieces> {
        let side = opened(pieces).iter().filter(|piece| (piece.0 < 0) == below_zero);
        Ok(Arc::new(Vec::from_iter(side.map(|(key, bytes)| ((*key).max(-1 - key), bytes.clone())))))
    }

    fn collect(&self, pieces: &Pieces) -> Result<Vec<Vec<u8>>> {
        *self.collected.lock().unwrap() +=
            opened(pieces).iter().map(|it| it.1.len()).sum::<usize>();
        Ok(opened(pieces).iter().map(|piece| piece.1.clone()).collect())
    }

    fn give_rows(&self, pieces: &Pieces, step: Vec<u8>, _: Option<(usize, bool)>) -> Result<()> {
        let mut rows = Vec::new();
        for (key, pieces) in by_key(pieces) {
            rows.extend(spread::rows(&step, key, &pieces, &Control::default())?);
        }
        *self.rows.lock().unwrap() = Some(rows);
        Ok(())
    }
}
