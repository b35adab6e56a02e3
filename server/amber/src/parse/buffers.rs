//! `BUFFER`.

use super::words::Result;
use super::{Parser, require_new};
use crate::script::{Buffer, Initializer};
use crate::types::DataType;

impl Parser<'_> {
    fn data_type(&mut self) -> Result<DataType> {
        if self.words.one_of(&["DATA_TYPE", "FORMAT"])? == "FORMAT" {
            return Err(self.words.needs("an image"));
        }
        let name = self.words.take("a type")?;
        let Some(ty) = DataType::named(name.text) else {
            if name.text.contains("_PACK") {
                return Err(self.words.needs("a packed format"));
            }
            let examples = "`uint32`, `vec4<float>` or `mat2x2<float>[]`";
            return Err(name.error(format!("`{}` is not a type such as {examples}", name.text)));
        };
        if self.words.accept("STD140") {
            return Ok(ty.in_std140());
        }
        self.words.accept("STD430");
        Ok(ty)
    }

    fn sized_initializer(&mut self, ty: DataType) -> Result<Initializer> {
        match self.words.one_of(&["FILL", "SERIES_FROM", "FILE"])? {
            "FILL" => Ok(Initializer::Fill(self.words.take("a value")?.bits(ty.scalar)?)),
            "SERIES_FROM" => {
                let start = self.words.take("a value")?;
                self.words.one_of(&["INC_BY"])?;
                let step = self.words.take("a value")?;
                start.bits(ty.scalar)?;
                step.bits(ty.scalar)?;
                Ok(Initializer::Series { start: start.number()?, step: step.number()? })
            }
            _ => match self.words.one_of(&["TEXT", "BINARY", "PNG"])? {
                "TEXT" => Ok(Initializer::TextFile(self.words.take("a path")?.text.into())),
                "BINARY" => Ok(Initializer::BinaryFile(self.words.take("a path")?.text.into())),
                _ => Err(self.words.needs("an image")),
            },
        }
    }

    pub(super) fn buffer(&mut self) -> Result<()> {
        let span = self.words.command_span();
        let name = self.words.take("a name")?;
        require_new(&name, "buffer", self.script.buffers.iter().map(|it| &*it.name))?;
        let ty = self.data_type()?;
        let size = match self.words.one_of(&["DATA", "SIZE", "WIDTH"])? {
            "DATA" => None,
            "SIZE" => Some(self.words.take("a number")?.count()? as usize),
            _ => {
                let width = self.words.take("a number")?.count()? as usize;
                Some(width.saturating_mul(self.words.count_after("HEIGHT")? as usize))
            }
        };
        let initializer = if size.is_some() {
            self.sized_initializer(ty)?
        } else {
            let values = self.words.until_end()?;
            Initializer::Data(
                values.iter().map(|value| value.bits(ty.scalar)).collect::<Result<_>>()?,
            )
        };
        self.script.buffers.push(Buffer {
            name: name.text.to_owned(),
            span,
            ty,
            size,
            initializer,
        });
        Ok(())
    }
}
