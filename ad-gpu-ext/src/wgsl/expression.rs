//! Expressions. Where WGSL's meaning is not Rust's, an operation is a call into the library.

use ad::kernel::Expression;

use super::{Printer, Ty};
use crate::error::{Result, fail};

type Typed = (String, Ty);

/// A constant of a scalar type.
fn literal(number: f64, ty: &Ty, is_dual: bool) -> String {
    let float = number as f32;
    match ty {
        Ty::F32 if is_dual => format!("vec2f({}, 0.0)", literal(number, ty, false)),
        Ty::F32 if float.is_normal() || float.to_bits() == 0 => format!("{float:e}f"),
        Ty::F32 => format!("from_bits({}u)", float.to_bits()),
        Ty::Bool => (number != 0.0).to_string(),
        Ty::I32 => format!("i32({number})"),
        _ => format!("{number}u"),
    }
}

impl Printer<'_> {
    pub(super) fn expect(&mut self, expression: &'static Expression, ty: &Ty) -> Result<String> {
        let (text, own) = self.expression(expression)?;
        self.unknowns.unify(&own, ty);
        Ok(text)
    }

    pub(super) fn expression(&mut self, expression: &'static Expression) -> Result<Typed> {
        let is_dual = self.is_dual;
        let scalar = |number, ty| (literal(number, &ty, is_dual), ty);
        let (text, ty) = match expression {
            Expression::Variable(i) => (format!("v{i}"), self.variables[*i].clone()),
            Expression::Float(number) => scalar(f64::from(*number), Ty::F32),
            Expression::Bool(holds) => scalar(f64::from(*holds), Ty::Bool),
            Expression::Integer(number, Some(ty)) => scalar(*number as f64, Ty::of(*ty)?),
            Expression::Integer(number, None) => scalar(*number as f64, self.unknowns.fresh(true)),
            Expression::Constant(constant) => self.constant(*constant)?,
            Expression::Unary(operator, operand) => match (*operator, self.expression(operand)?) {
                ("-", (a, Ty::F32)) => (format!("{}({a})", self.float_operator("neg")), Ty::F32),
                ("-", (a, ty)) => (format!("sub_i32(0i, {a})"), ty),
                ("!", (a, Ty::Bool)) => (format!("(!{a})"), Ty::Bool),
                ("!", (a, ty)) => (format!("not_{}({a})", ty.suffix()), ty),
                _ => return self.unsupported(operator),
            },
            Expression::Binary(operator, [a, b]) => self.binary(operator, a, b)?,
            Expression::Cast(operand, ty) => {
                let (operand, to) = (self.expression(operand)?, Ty::of(*ty)?);
                (self.cast(operand, &to), to)
            }
            Expression::Method(name, [receiver, rest @ ..]) => self.method(name, receiver, rest)?,
            Expression::Call(callee, arguments) => {
                let types = Ty::of_parameters(callee)?;
                let arguments = arguments.iter().zip(&types).map(|(own, ty)| self.expect(own, ty));
                let arguments = arguments.collect::<Result<Vec<_>>>()?.join(", ");
                let name = self.source.function(callee, is_dual)?;
                (format!("{name}({arguments})"), Ty::of(callee.result)?)
            }
            Expression::Tuple(parts) => {
                let parts = parts.iter().map(|part| self.expression(part));
                let (parts, types): (Vec<_>, _) = parts.collect::<Result<_>>()?;
                self.construct(Ty::Tuple(types), &parts)
            }
            Expression::Array(entries) => {
                let ty = self.unknowns.fresh(false);
                let entries = entries.iter().map(|entry| self.expect(entry, &ty));
                let entries = entries.collect::<Result<Vec<_>>>()?;
                self.construct(Ty::Array(Box::new(ty), entries.len()), &entries)
            }
            Expression::Repeat(entry, len) => {
                let (entry, ty) = self.expression(entry)?;
                self.construct(Ty::Array(Box::new(ty), *len), &vec![entry; *len])
            }
            Expression::Field(tuple, i) => match self.expression(tuple)? {
                (tuple, Ty::Tuple(parts)) => (format!("{tuple}.m{i}"), parts[*i].clone()),
                _ => return self.unsupported("a field"),
            },
            Expression::Index([array, index]) => match self.expression(array)? {
                (array, Ty::Array(entry, len)) => {
                    let index = self.expect(index, &Ty::Usize)?;
                    (format!("{array}[below({index}, {len}u)]"), *entry)
                }
                _ => return self.unsupported("an index"),
            },
            other => return self.unsupported(other),
        };
        Ok((text, self.unknowns.resolved(&ty)))
    }

    fn construct(&mut self, ty: Ty, parts: &[String]) -> Typed {
        (format!("{}({})", self.type_name(&ty), parts.join(", ")), ty)
    }

    fn constant(&mut self, constant: fn() -> (ad::kernel::Type, Vec<f64>)) -> Result<Typed> {
        let ((ty, numbers), is_dual) = (constant(), self.is_dual);
        let ty = Ty::of(ty)?;
        let is_wide =
            |((_, ty), number): (&(_, Ty), &f64)| *ty == Ty::Usize && *number > 4294967295.0;
        if ty.scalars().iter().zip(&numbers).any(is_wide) {
            fail!(Kernel, "`{}` has a `usize` constant of more than 32 bits", self.function.name);
        }
        let mut numbers = numbers.into_iter();
        let mut next = |ty: &Ty| literal(numbers.next().unwrap_or_default(), ty, is_dual);
        Ok((self.source.build(&ty, is_dual, &mut next), ty))
    }

    fn float_operator(&self, name: &str) -> String {
        format!("{name}_{}", if self.is_dual { "dual" } else { "f32" })
    }

    /// A float without its derivative.
    fn value(&self, float: &str) -> String {
        if self.is_dual { format!("{float}.x") } else { float.to_owned() }
    }

    /// A float that has no derivative.
    fn lifted(&self, value: String) -> String {
        if self.is_dual { format!("vec2f({value}, 0.0)") } else { value }
    }

    fn binary(
        &mut self,
        operator: &'static str,
        a: &'static Expression,
        b: &'static Expression,
    ) -> Result<Typed> {
        let ((a, ty), (b, other)) = (self.expression(a)?, self.expression(b)?);
        if let "<<" | ">>" = operator {
            let name = if operator == "<<" { "shl" } else { "shr" };
            return Ok((format!("{name}_{}({a}, shift_{}({b}))", ty.suffix(), other.suffix()), ty));
        }
        let ty = self.unknowns.unify(&ty, &other);
        let name = match operator {
            "+" => "add",
            "-" => "sub",
            "*" => "mul",
            "/" => "div",
            "%" => "rem",
            "^" if ty == Ty::Bool => return Ok((format!("({a} != {b})"), ty)),
            "&" | "|" | "^" => return Ok((format!("({a} {operator} {b})"), ty)),
            "!=" => return Ok((format!("(!{})", self.compare("==", [&a, &b], &ty)), Ty::Bool)),
            "==" | "<" | "<=" => return Ok((self.compare(operator, [&a, &b], &ty), Ty::Bool)),
            ">" => return Ok((self.compare("<", [&b, &a], &ty), Ty::Bool)),
            ">=" => return Ok((self.compare("<=", [&b, &a], &ty), Ty::Bool)),
            _ => return self.unsupported(operator),
        };
        let name = match ty {
            Ty::F32 => self.float_operator(name),
            _ => format!("{name}_{}", ty.suffix()),
        };
        Ok((format!("{name}({a}, {b})"), ty))
    }

    /// `==`, `<` or `<=`. Of a tuple or an array, the first scalars that differ decide.
    fn compare(&self, operator: &str, [a, b]: [&str; 2], ty: &Ty) -> String {
        let scalar = |operator: &str, (path, ty): &(String, Ty)| {
            let (a, b) = (format!("{a}{path}"), format!("{b}{path}"));
            match ty {
                Ty::F32 => {
                    let (a, b) = (self.value(&a), self.value(&b));
                    format!("(are_ordered({a}, {b}) & ({a} {operator} {b}))")
                }
                Ty::Bool => format!("(u32({a}) {operator} u32({b}))"),
                _ => format!("({a} {operator} {b})"),
            }
        };
        let scalars = ty.scalars();
        let Some((last, first)) = scalars.split_last() else {
            return (operator != "<").to_string();
        };
        first.iter().rev().fold(scalar(operator, last), |rest, own| match operator {
            "==" => format!("({} & {rest})", scalar("==", own)),
            _ => format!("({} | ({} & {rest}))", scalar("<", own), scalar("==", own)),
        })
    }

    fn cast(&self, (a, from): Typed, to: &Ty) -> String {
        match (&from, to) {
            _ if from == *to => a,
            (Ty::F32, _) => format!("f32_to_{}({})", to.suffix(), self.value(&a)),
            (_, Ty::F32) => self.lifted(format!("f32({a})")),
            (Ty::I32, _) => format!("i32_to_{}({a})", to.suffix()),
            (Ty::Bool, Ty::I32) => format!("i32({a})"),
            (_, Ty::I32) => format!("u32_to_i32({a})"),
            _ => format!("u32({a})"),
        }
    }

    fn method(
        &mut self,
        name: &'static str,
        receiver: &'static Expression,
        rest: &'static [Expression],
    ) -> Result<Typed> {
        let (first, ty) = self.expression(receiver)?;
        let mut arguments = vec![first.clone()];
        for argument in rest {
            arguments.push(match name {
                // Its line takes the exponent as a float too.
                "powi" => {
                    let exponent = self.expect(argument, &Ty::I32)?;
                    self.lifted(format!("exponent_to_f32({exponent})"))
                }
                _ => self.expect(argument, &ty)?,
            });
        }
        let arguments = arguments.join(", ");
        let mut float_method = |name: &'static str| match self.is_dual {
            true => self.source.dual_method(name).map(|own| format!("{own}({arguments})")),
            false => Ok(format!("{name}_f32({arguments})")),
        };
        Ok(match (name, &ty) {
            ("stop_gradient", _) if self.unknowns.is_settled() => {
                let (mut paths, is_dual) = (ty.scalars().into_iter(), self.is_dual);
                let mut next = |ty: &Ty| match paths.next().map(|own| format!("{first}{}", own.0)) {
                    Some(float) if is_dual && *ty == Ty::F32 => format!("vec2f({float}.x, 0.0)"),
                    other => other.unwrap_or_default(),
                };
                (self.source.build(&ty, is_dual, &mut next), ty)
            }
            ("stop_gradient", _) => (first, ty),
            ("len", Ty::Array(_, len)) => (format!("{len}u"), Ty::Usize),
            ("sin_cos", Ty::F32) => {
                let both = [float_method("sin")?, float_method("cos")?];
                self.construct(Ty::Tuple(vec![Ty::F32; 2]), &both)
            }
            (_, Ty::F32) if name.starts_with("is_") => {
                (format!("{name}({})", self.value(&first)), Ty::Bool)
            }
            (_, Ty::F32) => (float_method(name)?, ty),
            (_, Ty::Tuple(_) | Ty::Array(..) | Ty::Bool) => return self.unsupported(name),
            _ => (format!("{name}_{}({arguments})", ty.suffix()), ty),
        })
    }
}
