//! Draws a frame: a render pass over its images, and a pipeline for its one triangle.

use ash::vk;
use spvasm_job::{Attachment, Error, Frame, Job, Kind};

use super::attempt::Attempt;
use super::gpu::Gpu;
use super::object::Object;

/// What a frame is drawn into.
#[derive(Clone, Copy)]
pub struct Target {
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    area: vk::Rect2D,
}

impl Target {
    pub fn new(gpu: &Gpu, job: &Job, frame: &Frame, objects: &[Object]) -> Result<Target, Error> {
        let pass = render_pass(gpu, job, frame)?;
        let [width, height] = frame.size;
        let views: Vec<_> = frame.attachments.iter().map(|it| objects[it.resource].view).collect();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views)
            .width(width)
            .height(height)
            .layers(1);
        let framebuffer =
            unsafe { gpu.device.create_framebuffer(&info, None) }.to("make the frame")?;
        Ok(Target { pass, framebuffer, area: vk::Extent2D { width, height }.into() })
    }

    /// Records the drawing of the triangle with the pipeline that is bound.
    pub fn draw(&self, device: &ash::Device, commands: vk::CommandBuffer) {
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer)
            .render_area(self.area);
        unsafe {
            device.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_render_pass(commands);
        }
    }
}

/// For each location up to the last, its image and that image's index in the frame.
fn by_location(frame: &Frame) -> Vec<Option<(u32, Attachment)>> {
    let count = frame.attachments.iter().filter_map(|it| it.location).max().map_or(0, |it| it + 1);
    let find = |location| {
        (0..).zip(frame.attachments.iter().copied()).find(|(_, it)| it.location == Some(location))
    };
    (0..count).map(find).collect()
}

fn depth_index(frame: &Frame) -> Option<u32> {
    frame.attachments.iter().position(|it| it.location.is_none()).map(|index| index as u32)
}

/// The images keep the zeros that they were given, wherever nothing is written.
fn render_pass(gpu: &Gpu, job: &Job, frame: &Frame) -> Result<vk::RenderPass, Error> {
    let mut descriptions = Vec::new();
    for attachment in &frame.attachments {
        let Kind::Image(image, _) = job.resources[attachment.resource].kind else {
            unreachable!("an attachment is an image");
        };
        descriptions.push(
            vk::AttachmentDescription::default()
                .format(vk::Format::from_raw(image.format))
                .samples(vk::SampleCountFlags::TYPE_1)
                .load_op(vk::AttachmentLoadOp::LOAD)
                .store_op(vk::AttachmentStoreOp::STORE)
                .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
                .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
                .initial_layout(vk::ImageLayout::GENERAL)
                .final_layout(vk::ImageLayout::GENERAL),
        );
    }
    let reference = |index: Option<u32>| vk::AttachmentReference {
        attachment: index.unwrap_or(vk::ATTACHMENT_UNUSED),
        layout: vk::ImageLayout::GENERAL,
    };
    let indexes = by_location(frame).into_iter().map(|found| found.map(|(index, _)| index));
    let colours: Vec<_> = indexes.map(reference).collect();
    let depth = reference(depth_index(frame));
    let subpasses = [vk::SubpassDescription::default()
        .pipeline_bind_point(vk::PipelineBindPoint::GRAPHICS)
        .color_attachments(&colours)
        .depth_stencil_attachment(&depth)];
    let info = vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
    unsafe { gpu.device.create_render_pass(&info, None) }.to("make the frame")
}

/// Compiles a fragment shader with the frame's vertex stage. Nothing is culled, tested or blended.
pub fn compile(
    gpu: &Gpu,
    frame: &Frame,
    target: &Target,
    fragment: vk::PipelineShaderStageCreateInfo,
    layout: vk::PipelineLayout,
) -> ash::prelude::VkResult<vk::Pipeline> {
    let info = vk::ShaderModuleCreateInfo::default().code(&frame.vertex_stage);
    let vertex = vk::PipelineShaderStageCreateInfo::default()
        .stage(vk::ShaderStageFlags::VERTEX)
        .module(unsafe { gpu.device.create_shader_module(&info, None) }?)
        .name(c"main");
    let stages = [vertex, fragment];
    let no_attributes = vk::PipelineVertexInputStateCreateInfo::default();
    let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewports = [vk::Viewport::default()
        .width(frame.size[0] as f32)
        .height(frame.size[1] as f32)
        .max_depth(1.0)];
    let scissors = [target.area];
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
    let features = unsafe { gpu.adapter.instance.get_physical_device_features(gpu.adapter.handle) };
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
        .front_face(vk::FrontFace::CLOCKWISE)
        .depth_clamp_enable(features.depth_clamp == vk::TRUE)
        .line_width(1.0);
    let one_sample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    // A depth is only written if it is tested.
    let has_depth = depth_index(frame).is_some();
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(has_depth)
        .depth_write_enable(has_depth)
        .depth_compare_op(vk::CompareOp::ALWAYS);
    let mut masks = Vec::new();
    for found in by_location(frame) {
        let channels = found.map_or(0, |(_, attachment)| attachment.channels);
        let mask = vk::ColorComponentFlags::from_raw(channels);
        masks.push(vk::PipelineColorBlendAttachmentState::default().color_write_mask(mask));
    }
    let colours = vk::PipelineColorBlendStateCreateInfo::default().attachments(&masks);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(&stages)
        .vertex_input_state(&no_attributes)
        .input_assembly_state(&triangles)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&one_sample)
        .depth_stencil_state(&depth)
        .color_blend_state(&colours)
        .layout(layout)
        .render_pass(target.pass);
    let made =
        unsafe { gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) };
    made.map(|pipelines| pipelines[0]).map_err(|(_, result)| result)
}
