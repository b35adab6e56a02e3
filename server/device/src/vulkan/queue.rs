//! Submits commands, waits for them, and times them.

use std::time::Instant;

use ash::vk;
use spvasm_job::Error;

use super::attempt::Attempt;
use super::commands::Commands;
use super::gpu::Gpu;

#[derive(PartialEq)]
pub enum Ending {
    Finished,
    TimedOut,
}

pub struct Queue<'a> {
    gpu: &'a Gpu,
    pool: vk::CommandPool,
    /// Two timestamps, if the device has them.
    pub clock: Option<vk::QueryPool>,
}

impl<'a> Queue<'a> {
    pub fn new(gpu: &'a Gpu) -> Result<Queue<'a>, Error> {
        let device = &gpu.device;
        let info =
            vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
        let pool = unsafe { device.create_command_pool(&info, None) }.to("record commands")?;
        let mut clock = None;
        if gpu.adapter.timestamp_bits > 0 {
            let info = vk::QueryPoolCreateInfo::default()
                .query_type(vk::QueryType::TIMESTAMP)
                .query_count(2);
            clock = Some(unsafe { device.create_query_pool(&info, None) }.to("make timestamps")?);
        }
        Ok(Queue { gpu, pool, clock })
    }

    pub fn record(&self, fill: impl FnOnce(&Commands)) -> Result<vk::CommandBuffer, Error> {
        const ACTION: &str = "record commands";
        let device = &self.gpu.device;
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(self.pool)
            .command_buffer_count(1);
        let buffer = unsafe { device.allocate_command_buffers(&info) }.to(ACTION)?[0];
        unsafe { device.begin_command_buffer(buffer, &Default::default()) }.to(ACTION)?;
        fill(&Commands { device, buffer });
        unsafe { device.end_command_buffer(buffer) }.to(ACTION)?;
        Ok(buffer)
    }

    /// Without a deadline, this never returns from an endless loop. The parent ends the process
    /// then.
    pub fn submit(
        &self,
        commands: vk::CommandBuffer,
        deadline: Option<Instant>,
    ) -> Result<Ending, Error> {
        let device = &self.gpu.device;
        let fence = unsafe { device.create_fence(&Default::default(), None) }.to("dispatch")?;
        let commands = [commands];
        let submit = vk::SubmitInfo::default().command_buffers(&commands);
        unsafe { device.queue_submit(self.gpu.queue, &[submit], fence) }.to("dispatch")?;
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let nanoseconds = left.and_then(|left| left.as_nanos().try_into().ok()).unwrap_or(u64::MAX);
        match unsafe { device.wait_for_fences(&[fence], true, nanoseconds) } {
            Err(vk::Result::TIMEOUT) if deadline.is_some() => return Ok(Ending::TimedOut),
            waited => waited.to("finish the dispatch")?,
        }
        unsafe { device.destroy_fence(fence, None) };
        Ok(Ending::Finished)
    }

    /// The milliseconds between the timestamps, if there are any.
    pub fn elapsed(&self) -> Result<Option<f64>, Error> {
        let Some(clock) = self.clock else { return Ok(None) };
        let adapter = &self.gpu.adapter;
        let mut stamps = [0u64; 2];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        unsafe { self.gpu.device.get_query_pool_results(clock, 0, &mut stamps, flags) }
            .to("read timestamps")?;
        let valid_bits = u64::MAX >> (64 - adapter.timestamp_bits);
        let ticks = stamps[1].wrapping_sub(stamps[0]) & valid_bits;
        let nanoseconds = ticks as f64 * f64::from(adapter.properties.limits.timestamp_period);
        Ok(Some(nanoseconds / 1e6))
    }
}
